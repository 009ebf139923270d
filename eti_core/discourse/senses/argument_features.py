"""The features that say whether a word lies in a connective's Arg1, its Arg2, or neither."""

import numpy as np

from eti_core.discourse.clauses import SUBJECTS
from eti_core.discourse.senses.columns import Columns, binned
from eti_core.learning.arrays import Mask
from eti_core.learning.hashing import Hashes, join, padded
from eti_core.parses.phrases import FINITE_VERBS


def argument_features(columns: Columns, points_back: Mask) -> Hashes:
    """Templates × cells. `points_back` holds the connectives whose Arg1 is in an earlier sentence."""
    scopes = columns.scopes
    lemmas, tags, classes, roles = columns.lemmas, columns.tags, columns.classes, columns.roles
    cells, owners, heads = scopes.cells, scopes.owners, scopes.heads
    forks, branches = scopes.forks, scopes.branches
    before, after = scopes.step(cells, -1), scopes.step(cells, 1)
    side = join("side", scopes.sides, points_back[owners], columns.is_initial[owners])
    word, kind = columns.last_words[owners], columns.kinds[owners]

    # Going up the spine: the steps taken, the clauses left behind, and the cell just below.
    has_subject = columns.child(columns.role(*SUBJECTS)) >= 0
    is_clause = has_subject | (columns.is_verb & ~columns.role("amod", "prep"))
    steps, clauses, below = np.zeros_like(cells), np.zeros_like(cells), np.full_like(cells, -1)
    for level in scopes.spine:
        level = level[heads[level] != level]
        steps[heads[level]] = steps[level] + 1
        clauses[heads[level]] = clauses[level] + (is_clause[level] & (steps[level] > 0))
        below[heads[level]] = level
    height, clause = steps[forks].clip(max=3), join("clause", clauses[forks].clip(max=2), steps[forks] > 0)
    link = join("link", roles[below[forks]], np.append(has_subject, False)[below[forks]])
    branch = join("branch", roles[np.where(scopes.on_spine, -1, branches)], branches < forks)
    anchor = join("anchor", roles[scopes.anchors], has_subject[scopes.anchors])[owners]

    commas = scopes.between(columns.lemma(",")).clip(max=3)
    stops = scopes.between(columns.lemma(";", ":")).clip(max=1)
    verbs = scopes.between(columns.tag(*FINITE_VERBS)).clip(max=2)
    subjects = scopes.between(columns.role(*SUBJECTS)).clip(max=2)
    markers = scopes.between(columns.role("mark") | columns.tag("WDT", "WRB")).clip(max=1)
    opened = np.cumsum(columns.lemma("(", "[").astype(int) - columns.lemma(")", "]"))
    brackets = np.sign(opened - opened[scopes.first[owners]])
    distance = binned(scopes.between(np.ones(len(cells), bool)))

    # The gap before a word is where an argument starts or ends.
    starting, ending = scopes.extents
    ended = np.where(before < 0, -1, ending[before])
    starts = join("starts", roles[starting], has_subject[starting], scopes.on_spine[starting])
    ends = join("ends", roles[ended], np.append(scopes.on_spine, False)[ended])
    new_fork, new_branch = forks != forks[before], branches != branches[before]
    gap = join("gap", before < 0, new_fork & (before >= 0), new_branch & (before >= 0))
    is_near = np.append(scopes.in_connective, False)
    near = join("near", is_near[before], is_near[after])
    here, previous, following = lemmas[cells], lemmas[before], lemmas[after]
    next_starts = padded(starts)[after]

    templates = {
        "kind": (kind,),
        "word": (word,),
        "height": (height, kind),
        "height word": (height, word),
        "height anchor": (height, anchor, kind),
        "height branch": (height, branch),
        "height branch kind": (height, branch, kind),
        "clause": (clause, kind),
        "clause word": (clause, word),
        "clause branch": (clause, branch, has_subject[branches]),
        "clause link": (clause, link),
        "clause link branch": (clause, link, branch),
        "clause fork": (clause, lemmas[forks], branches < forks),
        "clause fork role": (clause, roles[forks], classes[forks], scopes.on_spine),
        "clause commas": (clause, commas, verbs),
        "commas": (commas, kind),
        "commas word": (commas, word),
        "stops": (stops, brackets),
        "verbs": (verbs, subjects, kind),
        "verbs word": (verbs, word),
        "markers": (markers, verbs, commas > 0),
        "distance": (distance, kind),
        "lemma": (here,),
        "previous": (previous,),
        "lemma previous": (here, previous),
        "lemma following": (here, following),
        "lemma starts": (here, next_starts),
        "lemma clause": (here, clause, gap),
        "previous clause": (previous, clause, gap),
        "lemma commas": (here, commas, verbs),
        "previous commas": (previous, commas, verbs),
        "tags": (tags[before], tags[cells]),
        "tags after": (tags[cells], tags[after]),
        "starts": (starts, gap),
        "starts clause": (starts, clause),
        "starts previous": (starts, previous),
        "ends": (ends, gap),
        "ends starts": (ends, starts),
        "ends clause": (ends, clause, tags[cells]),
        "gap": (gap, clause, kind),
        "near": (near, kind, tags[cells]),
        "last": (after < 0, tags[cells]),
    }
    return np.stack([join(name, side, *parts) for name, parts in templates.items()])

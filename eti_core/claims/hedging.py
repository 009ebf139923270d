"""Denials and doubts of the claims that no event stands for, from the words between their two mentions."""

from collections.abc import Sequence
from itertools import compress, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eti_core.claims.claim import Claim
from eti_core.claims.evidence import Evidence
from eti_core.claims.ties import Tie
from eti_core.events.relations.tokens import Tokens
from eti_core.events.scopes import Scopes
from eti_core.learning.arrays import Indices, Mask
from eti_core.parses import Parses
from eti_core.parses.links import has_dependent, last_dependent

# What follows these prepositions says where or when a thing happened, and not what was acted on.
_CIRCUMSTANCES = ("in", "during", "among", "after", "following", "despite", "than")


def hedged(evidence: Evidence, claims: Sequence[Claim]) -> list[Claim]:
    """The same claims in the same order. No flag is cleared, and a claim of two sentences gets none."""
    found = list(claims)
    learned = [
        n
        for n, c in enumerate(claims)
        if c.event_id is None and c.subject.sentence_id == c.object.sentence_id
    ]
    if not learned:
        return found
    hedges = _Hedges(evidence.parses, evidence.tokens)
    firsts = np.array([(claims[n].subject.first, claims[n].object.first) for n in learned])
    excluded = hedges.scopes.excluded(firsts.ravel()).reshape(-1, 2)
    wanted = hedges.may_be_hedged(firsts[:, 0]) | excluded.any(axis=1)
    for n, is_excluded in compress(zip(learned, excluded.tolist(), strict=True), wanted.tolist()):
        if not (tie := evidence.ties.of(claims[n])) or tie.is_description():
            continue
        # `We asked whether A is not needed` denies nothing.
        if hedges.is_doubted(tie):
            found[n] = found[n]._replace(speculated=True)
        elif hedges.is_denied(tie, is_excluded):
            found[n] = found[n]._replace(negated=True)
    return found


class _Hedges:
    def __init__(self, parses: Parses, tokens: Tokens) -> None:
        self._tokens, self._rows = tokens, parses.sentence_rows
        self.scopes = s = parses.once(Scopes)
        is_denied, is_doubted = _denied(s), s.is_doubted | _planned(s)
        is_neither = has_dependent(s.head, s.word("neither"))
        self._is_denied, self._is_doubted, self._is_neither = is_denied.data, is_doubted.data, is_neither.data
        self._hedged = self._rows[(is_denied | is_doubted | is_neither)[:-1]]
        self._is_outcome = s.cue("outcome", "unrelated", "role").data
        self._is_comparison = s.cue("comparing").data
        self._is_governed = (s.is_governed & s.is_verb).data
        is_noun_subject = s.is_subject & s.is_noun & ~s.cue("authors")
        self._arguments = [
            last_dependent(s.head, wanted).data
            for wanted in (is_noun_subject, s.label("dobj", "acomp", "attr"))
        ]
        self._controlled = set(self._rows[s.cue("control")[:-1]].tolist())
        categories = parses.sentences["section_category"].cast(pa.string())
        self._is_objective = pc.equal(categories, "OBJECTIVE").fill_null(False).to_numpy()

    def may_be_hedged(self, tokens: Indices) -> Mask:
        """Whether their sentences have any denial or doubt. Most have none."""
        return np.isin(self._rows[tokens], self._hedged) | self._is_objective[self._rows[tokens]]

    def is_doubted(self, tie: Tie) -> bool:
        root = self._tokens.above(tie.top)[-1]
        # An OBJECTIVE section also says what is known, but in the present tense.
        if self._is_objective[self._rows[root]] and self._tokens.tag(root) in ("VB", "NN"):
            return True
        return any(self._is_doubted[token] for token in (*tie.words, *tie.frame()))

    def is_denied(self, tie: Tie, is_excluded: Sequence[bool]) -> bool:
        """`is_excluded` says of each mention whether it follows `but not` or its like."""
        t = self._tokens
        # Of `did not fail to improve`, only the last verb counts: it has the denials of all.
        passed = {high for side in tie.sides for low, high in pairwise(side) if self._is_governed[low]}
        words = [token for token in tie.words if token not in passed] + self._naming(tie)
        is_denied = any(self._is_denied[token] for token in words)
        if t.is_verb(tie.top):
            is_denied |= any(self._is_neither[token] for side in tie.sides for token in side[:-1])
        # `Unlike A, B does not cause C` says that A does.
        is_denied ^= any(
            excluded and len(side) > 1 and not {t.label(token) for token in side[1:-1]} & {"relcl", "acl"}
            for excluded, side in zip(is_excluded, tie.sides, strict=True)
        ) and not all(is_excluded)
        if not is_denied:
            return False
        # These say what is denied: the `mortality` of `did not reduce mortality in patients with B`.
        others = {column[token] for token in words for column in self._arguments} - {-1, *words}
        if any(self._is_comparison[token] for token in (*words, *others)):
            return self._rows[tie.top] in self._controlled  # Two drugs that do not differ may both work.
        # `A did not alter heart rate in patients with B` does not deny that A treats B.
        is_apart = bool(others) and any(t.word(token) in _CIRCUMSTANCES for token in words)
        return not is_apart or any(self._is_outcome[token] for token in (*words, *others))

    def _naming(self, tie: Tie) -> list[int]:
        """The noun above both mentions that names their tie, as in `no association between A and B`."""
        t = self._tokens
        for token in t.above(tie.top):
            preposition = t.head(token)
            if t.label(token) == "pobj":
                noun = t.head(preposition)
                return [noun] if t.word(preposition) == "between" or self._is_outcome[noun] else []
            if not (t.modifies[token] or t.label(token) == "conj") or t.is_verb(token):
                break
        return []


def _denied(s: Scopes) -> Mask:
    """With the forms that deny a tie between two things, though they may deny no event."""
    # In `no association was found between A and B`, the parser may hang `between` on either word.
    is_unfound = has_dependent(s.head, s.is_subject & s.is_governed & s.is_denied)
    is_lacking = s.object_of(s.word("of") & s.word("lack", "absence")[s.head]) & s.cue("outcome", "effect")
    is_unrelated = s.cue("unrelated") & s.label("acomp", "attr", "oprd", "ROOT", "conj")
    # The parser may hang `for B` on the verb of `was ineffective for B`.
    is_unrelated |= has_dependent(s.head, is_unrelated & s.label("acomp")) & s.word("be")
    return (s.is_denied ^ is_unrelated) | is_unfound | is_lacking


def _planned(s: Scopes) -> Mask:
    """`We evaluated`, `to compare`, `was studied` and `a potential treatment`, but not `A determines B`."""
    head = s.head
    is_aim = s.is_subject & s.cue("aiming")
    is_ours = is_aim | s.is_subject & s.cue("authors") | s.word("to") & s.label("aux")
    is_passive = has_dependent(head, s.label("auxpass")) & ~has_dependent(head, s.label("agent"))
    is_passive &= ~s.word("define", "characterize", "understand")
    is_asked = s.cue("asking", "aiming") & s.is_verb & (has_dependent(head, is_ours) | is_passive)
    is_open = has_dependent(head, (s.cue("unknown") | s.word("unlikely")) & s.label("acomp"))
    is_open |= has_dependent(head, s.cue("hopeful") & s.label("amod", "compound"))
    is_open |= s.word("be") & has_dependent(head, s.word("could"))
    return is_asked | has_dependent(head, is_aim) | is_open

"""The final say on whether an event is negated or speculated: the classifiers' flags, mended by rules.

The rules cover forms that the corpora have too seldom to learn. docs/relations.md lists them.
"""

import numpy as np

from eti_core.events.candidates import Edges
from eti_core.events.context import Context
from eti_core.events.lexicon import says
from eti_core.events.mentions import Mentions
from eti_core.events.scopes import Scopes
from eti_core.learning.arrays import Indices, Mask
from eti_core.parses.links import has_dependent


def with_hedges(context: Context, edges: Edges, flags: Mask) -> Mask:
    """`flags` has a row for each event: whether the classifiers find it negated, and speculated."""
    tree, mentions = context.parses.once(Scopes), context.mentions
    words = mentions.heads[edges.triggers]
    denied = tree.is_denied[words] | _by_role(tree, mentions, edges, tree.is_denied)
    doubted = tree.is_doubted[words] | _by_role(tree, mentions, edges, tree.is_doubted)

    negated = flags[:, 0] & ~(tree.is_affirmed[words] & ~_deny_themselves(context, words))
    negated &= ~edges.any(_of_two_kinds(tree, mentions)[edges.fillers])
    # `Did not show an increase` has one denial, though both words may be triggers.
    negated |= denied & ~edges.within(denied) | tree.cue("unaffected")[words] & (tree.denials[words] == 0)
    negated |= _denied_by_argument(tree, mentions, edges)
    # `Unlike A, B did not bind` says that A did.
    negated = np.where(_excluded(tree, mentions, edges), ~tree.is_denied[words], negated)
    return np.column_stack([negated, flags[:, 1] | doubted & ~edges.within(doubted)])


def _by_role(tree: Scopes, mentions: Mentions, edges: Edges, hedged: Mask) -> Mask:
    """A hedge on `role` in `the role of A in the induction of B` bears on A's induction of B."""
    heads = mentions.heads
    has_role = tree.object_of(tree.word("of", "for") & (tree.cue("role") & hedged)[tree.head])
    is_field = tree.inherits(heads[edges.triggers], tree.object_of(tree.word("in", "on")), tree.is_member)
    return is_field & edges.any(tree.inherits(heads[edges.fillers], has_role, tree.is_member))


def _deny_themselves(context: Context, words: Indices) -> Mask:
    """The corpora mark `survived` as a negated Death, and `lacked` as a negated expression."""
    return context.parses.words[words].apply(lambda word: says(word, "loss", "survival"), bool)


def _denied_by_argument(tree: Scopes, mentions: Mentions, edges: Edges) -> Mask:
    """As in `express no A`, `neither A nor B` and `independently of B`."""
    head, word, heads = tree.head, tree.word, mentions.heads
    absent = has_dependent(head, word("no"))[heads] & ~mentions.is_trigger

    is_neither = has_dependent(head, word("neither") & ~tree.is_verb[head])
    is_neither |= tree.object_of(word("of") & tree.cue("none")[head])
    is_independent = tree.cue("independent")
    is_apart = tree.object_of(word("of") & is_independent[tree.left])
    is_ruled_out = is_neither & ~tree.is_verb | is_apart
    is_named = tree.label("compound", "nmod") | tree.is_member
    ruled_out = tree.inherits(heads[edges.fillers], is_ruled_out, is_named)
    following = tree.right[mentions.end - 1]
    is_beside = word("independent")[np.where(tree.tag("HYPH")[following], tree.right[following], following)]
    is_beside &= ~word("of")[tree.right[following]]
    # In `neither A expression nor B induced C`, A is expressed all the same.
    inside = tree.inherits(heads[edges.triggers], is_ruled_out, head >= 0)
    return edges.any((absent | is_beside)[edges.fillers]) | edges.any(ruled_out) & ~inside


def _of_two_kinds(tree: Scopes, mentions: Mentions) -> Mask:
    """The p53 of `normal but not mutant p53`, which the classifier takes for denied."""
    left = tree.left
    is_cue = tree.word("not") & tree.word("but")[left] & tree.tag("JJ")[left[left]]
    kind = left[mentions.first]
    return tree.tag("JJ")[kind] & is_cue[left[kind]] & ~mentions.is_trigger


def _excluded(tree: Scopes, mentions: Mentions, edges: Edges) -> Mask:
    """The events of B in `A but not B` and in `unlike B`."""
    words, excluded = mentions.heads[edges.triggers], tree.excluded(mentions.first)
    # In `A but not B release`, the word `release` follows the cue, and A's release is not excluded.
    is_before = (edges.fillers < edges.triggers[edges.owners]) & ~excluded[edges.fillers]
    is_own = excluded[edges.triggers] & ~edges.any(is_before)
    of_entity = edges.any(excluded[edges.fillers] & (edges.held < 0))
    is_excluded = of_entity | edges.holding(is_own | of_entity)
    # `Reduced the expression of A but not B` denies the reduction, and says nothing against B's expression.
    is_outermost = ~edges.within(np.ones_like(is_own))
    # In `normal but not mutant p53`, one event stands for both sides.
    return is_excluded & is_outermost & np.isin(words, words[~is_excluded])

"""Which words of a sentence a denial or a doubt bears on. Events and claims take their flags from these."""

from functools import cached_property

import numpy as np

from eti_core.events.lexicon import HEDGES
from eti_core.events.tree import Tree
from eti_core.learning.arrays import Indices, Mask
from eti_core.parses import Parses
from eti_core.parses.links import has_dependent, last_dependent

# How many links of the tree a cue reaches down.
MAX_SCOPE = 7
# What may stand between `but not` and the mention that it excludes.
PHRASE_TAGS = ("NN", "NNS", "NNP", "JJ", "DT", "HYPH", "IN", "TO")
MAX_PHRASE = 5


class Scopes:
    """Masks over the tokens, with a last cell for "no token" (index -1).

    Events and claims share one, as `parses.once(Scopes)`, so neither may change a mask.
    """

    def __init__(self, parses: Parses) -> None:
        self._tree = tree = parses.once(Tree)
        self._words, self._bounds = dict[tuple[str, ...], Mask](), parses.sentence_bounds
        self._forms, self._lemmas = parses.words.map(str.lower), parses.lemmas.map(str.lower)
        self._is_word = ~parses.words.isin("NO")  # That is nitric oxide.
        self.left, self.right, self.is_verb, self.is_noun = tree.left, tree.right, tree.is_verb, tree.is_noun
        self.label, self.tag = tree.labelled, tree.tagged
        self.is_capacity = self.cue("ability", "evidence") & self.is_noun
        self.is_failure = self.word("failure", "inability") & self.word("of")[self.right]
        self.head = self._mended_heads()
        label, head, word = self.label, self.head, self.word
        self.is_subject = label("nsubj", "nsubjpass")
        self.is_member = label("conj", "appos") & ~self.is_verb
        # A denial reaches the second verb of `did not induce A or activate B`.
        has_or = has_dependent(head, label("cc") & word("or", "nor"))
        stands_alone = has_dependent(head, self.is_subject | label("aux", "auxpass") & ~word("to"))
        shares_verb = self.is_verb & self.tag("VB") & self.tag("VB")[head] & ~self.after(word("but"))
        self.continues = label("conj") & ~stands_alone & (has_or[head] | shares_verb)
        self.is_governed = self._governed()

    def word(self, *words: str) -> Mask:
        if words not in self._words:
            found = self._forms.isin(*words) | self._lemmas.isin(*words)
            self._words[words] = np.append(found & self._is_word, False)
        return self._words[words]

    def cue(self, *kinds: str) -> Mask:
        return self.word(*(word for kind in kinds for word in HEDGES[kind]))

    def after(self, marker: Mask) -> Mask:
        """The tokens that follow a marker that depends on their head, as a conjunct does its conjunction."""
        place = last_dependent(self.head, marker)[self.head]
        return (place >= 0) & (place < np.arange(len(place)))

    def object_of(self, preposition: Mask) -> Mask:
        return self.label("pobj", "pcomp") & preposition[self.head]

    def spread(self, mask: Mask, inherits: Mask) -> Mask:
        mask, heirs = mask.copy(), np.flatnonzero(inherits & ~mask)
        heads = self.head[heirs]
        for _ in range(MAX_SCOPE):
            if not len(reached := heirs[mask[heads] & ~mask[heirs]]):
                break
            mask[reached] = True
        return mask

    def inherits(self, tokens: Indices, mask: Mask, heirs: Mask) -> Mask:
        """What `spread` gives these few tokens."""
        found = mask[tokens]
        for _ in range(MAX_SCOPE):
            tokens = np.where(heirs[tokens], self.head[tokens], tokens)
            found |= mask[tokens]
        return found

    @cached_property
    def denials(self) -> Indices:
        """How many denials bear on each token. Two cancel."""
        head, word, cue = self.head, self.word, self.cue
        is_or = word("or", "and")[self.left]
        # In `A but not B`, the parser may hang `not` on A or on the verb.
        excludes = word("but", "and")[self.left] & ~self.is_verb[self.right]
        is_not = cue("not") & ~cue("only")[self.right] & ~is_or & ~excludes & ~self.label("cc", "preconj")
        # In `A inhibited growth, but B did not`, the parser may hang `not` on `inhibited`.
        is_not &= (np.arange(len(head)) < head) | (self.left == head) | word("be")[head]
        is_not &= ~word("neither") | self.is_verb[head]
        is_not |= word("longer") & word("no")[self.left]
        is_absent = has_dependent(head, cue("no") & ~word("longer", "more", "less", "doubt")[self.right])
        is_absent |= cue("evidence") & has_dependent(head, cue("scant") & self.label("amod"))
        is_absent |= self.object_of(word("of") & word("lack", "absence")[head]) & cue("evidence")
        is_absent |= self.object_of(word("against") & word("argue")[self.left])
        is_neither = has_dependent(head, word("neither"))
        is_nothing = self.is_subject & ~self.is_governed & (cue("none") | is_absent | is_neither)
        is_without = self.object_of(word("without") & ~is_or)
        own = has_dependent(head, is_not | is_nothing) | is_absent | is_without
        own |= self.is_verb & word("neither", "nor")[self.left]
        # `Was no better than placebo` is a denial of its verb.
        left, than = self.left, np.flatnonzero(word("than") & cue("control")[self.right])
        compared = left[than][word("no")[left[left[than]]] | word("no")[left[left[left[than]]]]]
        own[compared] = False
        own[np.where(word("be")[head[compared]], head[compared], compared)] = True
        fails = cue("failing")
        # `Did not induce A, nor did it activate B` has one denial for each verb.
        own |= self.label("conj") & self.is_verb & self.after(word("nor"))
        inherits = self.is_governed | self.continues & ~own
        passes_failure = self.is_governed & fails[head]
        count, heirs = own.astype(np.int64), np.flatnonzero(inherits)
        added = count[heirs] + passes_failure[heirs]
        for _ in range(MAX_SCOPE):
            count[heirs] = added + count[head[heirs]]
        return count

    @cached_property
    def is_denied(self) -> Mask:
        return self.denials & 1 == 1

    @cached_property
    def is_affirmed(self) -> Mask:
        """The verbs whose denial is only apparent: `did not fail to induce`, `not only induced`."""
        is_only = self.cue("not") & self.cue("only")[self.right]
        is_asked = self.word("not") & self.word("or")[self.left]
        seems = self.spread(has_dependent(self.head, is_only | is_asked), self.label("conj"))
        return ~self.is_denied & ((self.denials > 0) | seems & self.is_verb)

    @cached_property
    def is_doubted(self) -> Mask:
        head, word, cue, label = self.head, self.word, self.cue, self.label
        is_question = np.append(word("?")[self._bounds[1:] - 1].repeat(np.diff(self._bounds)), False)
        is_little = has_dependent(head, word("poorly", "little", "incompletely"))
        is_unknown = cue("unknown") | cue("known") & (self.is_denied | is_little)
        is_open = cue("asking") | is_unknown | has_dependent(head, is_unknown & label("acomp", "attr"))
        is_supposed = cue("supposing") | has_dependent(head, cue("supposing") & label("acomp"))
        is_lexical = self.is_verb & ~word("be")

        is_topic = (self.is_subject | label("dobj")) & is_open[head]
        is_topic |= self.object_of(word("about", "of", "on", "into", "for") & is_open[head])
        is_topic = self.spread(is_topic, self.is_member) & (self.is_capacity | cue("role"))
        own = is_topic | is_question & (head < 0)
        own |= has_dependent(head, word("whether") | cue("perhaps") & label("aux", "advmod"))
        own |= has_dependent(head, word("if")) & (is_open[head] | label("ccomp"))
        # `It is possible to block A` doubts nothing.
        own |= label("ccomp", "acl") & is_supposed[head] | label("xcomp") & (is_supposed & is_lexical)[head]
        stands_alone = has_dependent(head, self.is_subject)
        tags = self._tree.tag
        agrees = (tags == tags[head]) | self.tag("VB")[head] & ~self.tag("VBD", "VBZ")
        is_coordinated = label("conj") & self.is_verb & ~stands_alone & agrees
        return self.spread(own, self.is_governed | self.continues | is_coordinated)

    def excluded(self, first: Indices) -> Mask:
        """Whether the phrase that starts at each of these tokens follows `but not` or its like."""
        word, left = self.word, self.left
        is_cue = word("not") & word("but", "and", ",")[left] & ~self.cue("only")[self.right]
        is_cue |= word("than") & word("rather")[left] | word("unlike")
        is_cue |= word("contrast") & word("to", "with")[self.right]
        in_phrase = self.tag(*PHRASE_TAGS) | word("or")
        found, unbroken, token = np.zeros(len(first), bool), np.ones(len(first), bool), first
        for _ in range(MAX_PHRASE + 1):
            token = left[token]
            found |= unbroken & is_cue[token]
            unbroken &= in_phrase[token]
        return found

    def _mended_heads(self) -> Indices:
        """Parsers often miss the head in `ineffective in inhibiting` and `the ability of A to bind`."""
        given = self._tree.head
        head = given.copy()
        is_adjective = self.cue("failing", "linking") & self.tag("JJ")
        prepositions = np.flatnonzero(self.label("prep") & is_adjective[self.left])
        head[prepositions] = self.left[prepositions]
        markers = np.flatnonzero(self.word("to") & self.label("aux"))
        is_ability, unbroken = (
            self.cue("ability") & self.is_noun | self.is_failure,
            ~self.label("conj")[given[markers]],
        )
        token = markers
        for _ in range(MAX_SCOPE):
            token = self.left[token]
            found = unbroken & is_ability[token]
            head[given[markers[found]]] = token[found]
            unbroken &= ~found & ~self.is_verb[token]
        head[-1] = -1
        return head

    def _governed(self) -> Mask:
        """The tokens that are claimed no more firmly than their heads."""
        head, label, cue = self.head, self.label, self.cue
        links, finds, fails = cue("linking"), cue("finding"), cue("failing")
        is_clause = label("xcomp", "ccomp", "acl") & self.is_verb & ~self.tag("VBN")
        is_clause |= label("xcomp", "ccomp", "acl") & has_dependent(head, label("mark", "aux"))
        is_clause |= (
            label("advcl", "relcl", "ROOT")
            & (self.is_capacity | self.is_failure)[head]
            & self.word("to")[self.left]
        )
        # `Lacks the ability`, but not `lacks expression`, where `lacks` may be a trigger itself.
        is_object = label("dobj", "nsubjpass") & (finds[head] | fails[head] & self.is_capacity)
        is_object |= label("nsubj") & self.word("occur")[head]
        is_predicate = label("acomp", "attr") & links[head]
        takes_phrase = self.is_capacity | (links | fails) & self.tag("JJ")
        is_preposition = label("prep") & self.word("of", "for", "in", "at")
        has_gerund = has_dependent(head, label("pcomp"))
        # In `the ability of A`, A is not what is in question.
        takes_noun = (takes_phrase & ~cue("ability"))[head] & ~self.word("in")
        is_preposition &= takes_noun | has_gerund & (takes_phrase | cue("role"))[head]
        governs_clause = links | finds | fails | self.is_capacity
        is_phrase = is_preposition | self.object_of(is_preposition)
        return is_clause & governs_clause[head] | is_object | is_predicate | is_phrase

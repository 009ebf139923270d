"""Features for arguments that a trigger has only by reference: a subject that it shares, or a pronoun."""

from collections.abc import Iterator

import numpy as np

from eti_core.events.context import ENTITY, Context
from eti_core.learning.arrays import Indices
from eti_core.learning.hashed_features import Feature
from eti_core.learning.hashing import Hashes, join
from eti_core.parses.links import last_dependent
from eti_core.parses.paths import Paths

PRONOUNS = ("it", "its", "itself", "they", "their", "them", "themselves")
RELATIVES = ("which", "that", "who", "whose")
MAX_CLIMB = 6
# A mention further than so many steps from a subject is not that subject.
NEAR = 3


class References:
    """Columns have a last cell for index -1, as those of `Context` have."""

    def __init__(self, context: Context) -> None:
        self._context = c = context
        words = c.parses.words.map(str.lower)
        self._is_pronoun = np.append(words.isin(*PRONOUNS), False)
        own = last_dependent(c.head, c.labelled("nsubj", "nsubjpass"))
        # What a relative clause or a participle modifies is its subject. So is an apposition's noun.
        has_relative = np.append(words.isin(*RELATIVES), False)[own]
        is_modifier = (c.labelled("acl", "relcl", "appos") & (own < 0)) | (c.labelled("relcl") & has_relative)
        is_modifier |= c.labelled("amod") & c.is_verb
        # In `allows A to bind`, the object above is the subject below.
        controller = np.where(c.labelled("xcomp"), last_dependent(c.head, c.labelled("dobj"))[c.head], -1)
        self._subject = np.select([is_modifier, own >= 0], [c.head, own], controller)
        self._pronoun = self._pronouns()
        self._entities_so_far = np.cumsum(
            np.bincount(c.mentions.end[~c.mentions.is_trigger], minlength=len(c.head))
        )

    def features(self, triggers: Indices, others: Indices) -> Iterator[Feature]:
        """For pairs of mentions."""
        mentions = self._context.mentions
        yield from self._of_subject(mentions.heads[triggers], mentions.heads[others], triggers, others)
        rows = np.flatnonzero(self._pronoun[triggers] >= 0)
        yield from ((rows, hashes) for hashes in self._of_pronoun(triggers[rows], others[rows]))

    def _of_subject(
        self, word: Indices, other: Indices, triggers: Indices, others: Indices
    ) -> Iterator[Hashes]:
        c, (distinct, places) = self._context, np.unique(word, return_inverse=True)
        type, nested = c.mentions.types.hashes[triggers], c.mentions.is_trigger[others]
        clause = self._clause(distinct)
        way, _ = self._route(distinct, np.where(clause < 0, distinct, clause))
        clause, way = clause[places], way[places]
        route, length = self._route(self._subject[clause], other)
        form = join("form", c.tag[word], c.is_passive[word], c.is_passive[clause])
        yield join("from subject", route, nested)
        yield join("subject and form", route, form)
        yield join("subject and type", length, type, c.is_verb[word], c.is_passive[clause])
        yield join("subject and way", length, way, c.is_passive[clause])
        yield join("subject, way and form", route, way, form)
        yield join("subject and lemma", length, c.lemma[word], c.is_verb[word])
        yield join("subject and verb", length, c.lemma[clause], clause == word, c.link[word])
        # A verb with no object of its own has the next one's: `binds and activates A`.
        objects = last_dependent(c.head, c.labelled("dobj"))
        next_verb = last_dependent(c.head, c.labelled("conj"))[word]
        shared = np.where(c.labelled("conj")[word], objects[c.head[word]], -1)
        shared = np.where(shared > word, shared, objects[next_verb])
        route, _ = self._route(np.where(objects[word] < 0, shared, objects[word]), other)
        yield join("from object", route, nested, objects[word] < 0)

    def _of_pronoun(self, triggers: Indices, others: Indices) -> Iterator[Hashes]:
        c, mentions = self._context, self._context.mentions
        word, other = mentions.heads[triggers], mentions.heads[others]
        pronoun, type = self._pronoun[triggers], mentions.types.hashes[triggers]
        way, _ = self._route(word, pronoun)
        # How many entities lie between the mention and a pronoun that follows it.
        between = (self._entities_so_far[pronoun] - self._entities_so_far[mentions.end[others]]).clip(0, 3)
        rank = np.where((other < pronoun) & (c.kind[other] == ENTITY), between, -1)
        clause = self._clause(pronoun)
        _, from_subject = self._route(self._subject[clause], other)
        between_path = c.bare(c.collapsed(Paths.between(c.head, pronoun, other)))
        setting = join("setting", c.link[word], c.link[c.head[word]])
        yield join("pronoun", way, rank)
        yield join("pronoun and type", way, rank, type)
        yield join("pronoun and word", c.lemma[pronoun], rank, c.tag[other])
        yield join("pronoun and link", way, rank, c.link[other])
        yield join("pronoun and subject", way, rank, from_subject)
        yield join("pronoun and setting", c.label[pronoun], rank, from_subject, setting)
        yield join("pronoun and lemma", c.lemma[word], rank >= 0, from_subject > 0)
        yield join("pronoun's route", between_path.whole(c.steps(between_path)))
        yield join(
            "pronoun's last step", way, rank, between_path.at(between_path.is_last, c.steps(between_path))
        )

    def _route(self, sources: Indices, targets: Indices) -> tuple[Hashes, Indices]:
        """The path between tokens and its length, where all long ones are alike. Lists are one place."""
        c, known = self._context, np.flatnonzero(sources >= 0)
        path = Paths.between(c.head, sources[known], targets[known])
        path = c.bare(c.collapsed(path.without(c.labelled("conj", "appos")[path.low])))
        near = np.flatnonzero((path.tops >= 0) & (path.lengths <= NEAR))
        routes, lengths = np.ones(len(sources), np.uint64), np.full(len(sources), NEAR + 1)
        routes[known[near]], lengths[known[near]] = path.whole(c.steps(path))[near], path.lengths[near]
        return routes, lengths

    def _clause(self, tokens: Indices) -> Indices:
        """The nearest token at or above each that has a subject, or -1."""
        for _ in range(MAX_CLIMB):
            tokens = np.where(self._subject[tokens] >= 0, tokens, self._context.head[tokens])
        return np.where(self._subject[tokens] >= 0, tokens, -1)

    def _pronouns(self) -> Indices:
        """For each trigger, the pronoun that is nearest below it, or is its subject, or -1."""
        c = self._context
        found = np.where(self._is_pronoun, np.arange(len(c.head)), -1)
        reached, climbs = np.flatnonzero(self._is_pronoun), ~c.labelled("conj", "advcl", "ccomp", "relcl")
        for _ in range(NEAR):
            below = reached[climbs[reached] & (c.head[reached] >= 0) & (found[c.head[reached]] < 0)][::-1]
            reached, last = np.unique(c.head[below], return_index=True)
            found[reached] = found[below[last]]
        triggers = np.flatnonzero(c.mentions.is_trigger)
        words, pronouns = c.mentions.heads[triggers], np.full(len(c.mentions), -1)
        is_listed = (found[words] < 0) & (c.labelled("conj") & c.is_noun)[words]
        own, subjects = found[np.where(is_listed, c.head[words], words)], self._subject[self._clause(words)]
        pronouns[triggers] = np.where((own < 0) & self._is_pronoun[subjects], subjects, own)
        return pronouns

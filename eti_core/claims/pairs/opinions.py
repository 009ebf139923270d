"""What the reader and the two hashed networks make of some texts, and the table that the trees read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import logit

from eti_core.claims.pairs.concepts import LOWEST, ConceptPairs, cells_of
from eti_core.claims.pairs.scheme import (
    ACTS,
    CHEMICAL,
    GENE,
    INDUCES,
    NOVEL,
    RELATED,
    TYPES,
    chances,
    effects,
)
from eti_core.claims.pairs.support import Support
from eti_core.learning.arrays import Floats, highest, ranks

READER_SHARE = 0.6
"""In the mean of its opinion and a network's."""


@dataclass(frozen=True, eq=False)
class Opinions:
    concepts: ConceptPairs
    support: Support
    # For each pair of mentions: the reader's score for each of `ANSWERS`, and a network's for `ACTS`.
    read: Floats
    of_mentions: Floats
    # For each pair of concepts, a network's scores for `RELATED` and `INDUCES`.
    of_concepts: Floats

    @cached_property
    def acts(self) -> Floats:
        """For each pair of mentions, the chance of each answer to `ACTS`. Only some pairs are asked."""
        own, other = chances(self.read[:, ACTS.columns]), chances(self.of_mentions)
        asked = self.concepts.pairs.are(CHEMICAL, GENE)[:, None]
        return asked * (READER_SHARE * own + (1 - READER_SHARE) * other).astype(np.float32)

    @cached_property
    def related(self) -> Floats:
        """For each pair of mentions, the chance of each answer to `RELATED`, by its sentence alone."""
        return chances(self.read[:, RELATED.columns])

    @cached_property
    def pooled(self) -> Floats:
        """The reader's scores for each pair of concepts, from the sentences that deny nothing."""
        return self.concepts.pooled(np.where(self.concepts.pairs.is_denied[:, None], LOWEST, self.read))

    @cached_property
    def both(self) -> Floats:
        """The mean of `pooled` and `of_concepts`. The reader has no view on concepts that never meet."""
        share = READER_SHARE * (self.concepts.sizes > 0)[:, None]
        return (share * self.pooled[:, : INDUCES.columns.stop] + (1 - share) * self.of_concepts).astype(
            np.float32
        )

    @cached_property
    def table(self) -> Floats:
        """A row for each pair of concepts."""
        return np.column_stack([self.concepts.numbers, *self._scores(), *self._sentences()]).astype(
            np.float32
        )

    def _scores(self) -> Iterator[np.ndarray]:
        for scores in (self.pooled, self.of_concepts, self.both):
            of_types = chances(scores[:, RELATED.columns])
            related = of_types.sum(axis=1)
            yield from (related, of_types / related[:, None].clip(1e-9), scores[:, INDUCES.columns])
        yield from self._rivals(logit(related.clip(1e-5, 1 - 1e-5)))
        yield from self._rivals(self.both[:, INDUCES.start])
        yield self._by_way_of_others(related)
        yield self.pooled[:, NOVEL.columns]

    def _sentences(self) -> Iterator[Floats]:
        """The best that any one sentence offers."""
        concepts = self.concepts
        acts = effects(self.acts)
        related = self.related.sum(axis=1)
        columns = *acts.T, *self.support.confidences.T, related, related * concepts.pairs.is_denied
        return (concepts.highest(column, 0) for column in columns)

    def _rivals(self, scores: Floats) -> Iterator[np.ndarray]:
        """How each pair stands among the pairs of its text, and among those of each of its concepts."""
        c = self.concepts
        kinds = (c.texts[c.first] * len(TYPES) + c.types[c.first]) * len(TYPES) + c.types[c.second]
        kinds = np.unique(kinds, return_inverse=True)[1]
        yield from (ranks(kinds, -scores), scores - highest(kinds, scores, len(c), LOWEST)[kinds])
        ends, twice = np.append(c.first, c.second), np.tile(scores, 2)
        groups = ends * len(TYPES) + c.types[np.append(c.second, c.first)]
        lead = twice - highest(groups, twice, len(c.counts) * len(TYPES), LOWEST)[groups]
        for column in (ranks(groups, -twice), lead, highest(ends, twice, len(c.counts), LOWEST)[ends]):
            yield from np.split(column, 2)

    def _by_way_of_others(self, related: Floats) -> Floats:
        """Two concepts that are related to the same third are often related."""
        c, likely = self.concepts, related > 0.2
        shape = len(c.counts), len(c.counts)
        links = sparse.csr_array((related[likely] ** 2, (c.first[likely], c.second[likely])), shape)
        links += links.T
        return cells_of(links @ links, c.first, c.second)

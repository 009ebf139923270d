"""Entities and triggers as one list, and the pairs of them that may be joined by a role."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from eti_core.documents import Mention
from eti_core.learning.arrays import Indices, Mask, portions, ranges
from eti_core.learning.strings import Strings
from eti_core.parses import Parses

# A trigger is paired with this many mentions on each side at most, so work grows only as fast as the text.
REACH = 24


@dataclass(frozen=True, eq=False)
class Mentions:
    """The entities and triggers of a batch, in the order of the text."""

    parses: Parses
    first: Indices
    end: Indices
    types: Strings
    is_trigger: Mask
    # Each one's `entity_id` or `trigger_id`.
    ids: Indices
    # A trigger's confidence, and 1 for an entity.
    confidence: NDArray[np.float32]
    # Each one's row in its table.
    rows: Indices

    @classmethod
    def of(cls, parses: Parses, triggers: pa.Table) -> Self:
        entities = parses.entities
        first, end = np.hstack([parses.entity_tokens, parses.locate_rows(triggers)])
        types = Strings.encode(
            pa.concat_arrays([of["type"].combine_chunks().cast(pa.string()) for of in (entities, triggers)])
        )
        ids = np.concatenate([entities["entity_id"], triggers["trigger_id"]]).astype(np.int64)
        confidence = np.concatenate([np.ones(len(entities)), triggers["confidence"]]).astype(np.float32)
        is_trigger = np.arange(len(ids)) >= len(entities)
        order = np.lexsort((np.argsort(np.argsort(types.values))[types.codes], end, first))
        return cls(
            parses,
            first[order],
            end[order],
            types[order],
            is_trigger[order],
            ids[order],
            confidence[order],
            order - len(entities) * is_trigger[order],
        )

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def sentence_rows(self) -> Indices:
        return self.parses.sentence_rows[self.first]

    @cached_property
    def pmids(self) -> Indices:
        return self.parses.pmids[self.first]

    @cached_property
    def heads(self) -> Indices:
        """The last token of each mention that depends on none within it."""
        owners, tokens = ranges(self.first, self.end)
        above = self.parses.heads[tokens]
        leaves = (above < self.first[owners]) | (above >= self.end[owners])
        heads = self.first.copy()
        np.maximum.at(heads, owners[leaves], tokens[leaves])
        return heads

    @cached_property
    def words(self) -> Indices:
        """A number that the triggers on one word share."""
        return np.unique(2 * self.end + self.is_trigger, return_inverse=True)[1]

    @cached_property
    def rival_confidence(self) -> NDArray[np.float32]:
        """That of a trigger's other type."""
        return (np.bincount(self.words, self.confidence)[self.words] - self.confidence).astype(np.float32)

    @cached_property
    def spans(self) -> list[Mention]:
        columns = self.parses.starts[self.first].tolist(), self.parses.ends[self.end - 1].tolist()
        return list(map(Mention, *columns, self.types.tolist()))

    @cached_property
    def _sentence_bounds(self) -> tuple[Indices, Indices]:
        rows = self.sentence_rows
        return np.searchsorted(rows, rows), np.searchsorted(rows, rows, side="right")

    def trigger_portions(self, pairs: int) -> list[Indices]:
        """The triggers, in runs of whole sentences that have about so many pairs at most."""
        triggers, (start, stop) = np.flatnonzero(self.is_trigger), self._sentence_bounds
        rows = self.sentence_rows[triggers]
        runs = portions(np.bincount(rows, (stop - start)[triggers].clip(max=2 * REACH)), pairs)
        return np.split(triggers, np.searchsorted(rows, [run.start for run in runs[1:]]))

    def pairs(self, triggers: Indices) -> tuple[Indices, Indices]:
        """Each trigger, with each other mention of its sentence that is within reach."""
        start, stop = (bound[triggers] for bound in self._sentence_bounds)
        owners, others = ranges(np.maximum(start, triggers - REACH), np.minimum(stop, triggers + REACH + 1))
        distinct = triggers[owners] != others
        return triggers[owners][distinct], others[distinct]

    def out_of_reach(self, triggers: Indices) -> Indices:
        """Those that `pairs` does not pair with every mention of their sentence."""
        start, stop = (bound[triggers] for bound in self._sentence_bounds)
        return triggers[(triggers - start > REACH) | (stop - 1 - triggers > REACH)]

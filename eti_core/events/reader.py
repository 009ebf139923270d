"""A BiLSTM that reads each sentence whole, and gives a second opinion on its triggers and edges.

It errs where the classifier of paths does not, since it needs no exact path to have been seen before.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from eti_core.events.pairs import DISTANCES, Pairs
from eti_core.learning.arrays import Floats, Indices, ranges
from eti_core.learning.encoder import STRETCH, Encoder, Sentences
from eti_core.learning.hashing import Hashes, join, padded
from eti_core.learning.vectors import Vectors, unit

MAX_STEPS = 7


@dataclass(frozen=True)
class Page(Sentences):
    """The sentences that have triggers, with their tokens end to end.

    Each of the `bounds` says where each sentence's tokens, pairs or triggers start.
    """

    # For each pair: the tokens of the trigger, of the other mention and of the top of their path.
    pair_tokens: Indices
    pair_hashes: Hashes
    pair_bounds: Indices
    trigger_tokens: Indices
    trigger_hashes: Hashes
    trigger_bounds: Indices

    @classmethod
    def of(cls, pairs: Pairs, vectors: Vectors) -> Self:
        c, mentions, parses = pairs.context, pairs.mentions, pairs.mentions.parses
        rows, types = np.unique(mentions.sentence_rows[pairs.portion]), mentions.types.hashes
        starts, stops = parses.sentence_bounds[rows], parses.sentence_bounds[rows + 1]
        _, tokens = ranges(starts, stops)
        places = np.zeros(len(c.head), np.int64)
        places[tokens] = np.arange(len(tokens))

        def type_over(wanted: np.ndarray) -> Hashes:
            owners, covered = ranges(mentions.first[wanted], mentions.end[wanted])
            covering = np.full(len(c.head), -1)
            np.maximum.at(covering, covered, owners)
            return padded(types[wanted])[covering[tokens]]

        entity, trigger = type_over(~mentions.is_trigger), type_over(mentions.is_trigger & c.is_likely)
        of_tokens = [
            join("lemma", np.where(entity > 0, np.uint64(1), c.lemma[tokens])),
            join("trigger", trigger),
            join("entity", entity),
            join("tag", c.tag[tokens]),
            join("label", c.label[tokens]),
        ]
        of_pairs = [
            join("trigger type", types[pairs.triggers]),
            join("other type", types[pairs.others]),
            join("distance", pairs.follows, np.digitize(pairs.gap, DISTANCES)),
            join("steps", pairs.bare.lengths.clip(0, MAX_STEPS)),
        ]
        source, target = mentions.heads[pairs.triggers], mentions.heads[pairs.others]
        return cls(
            bounds=np.append(0, np.cumsum(stops - starts)),
            heads=places[np.where(c.head[tokens] < 0, tokens, c.head[tokens])],
            vectors=STRETCH * unit(vectors.lookup(parses.words.distinct)),
            words=parses.words.codes[tokens].astype(np.int64),
            token_hashes=np.column_stack(of_tokens),
            pair_tokens=places[
                np.column_stack([source, target, np.where(pairs.full.tops < 0, source, pairs.full.tops)])
            ],
            pair_hashes=np.column_stack(of_pairs),
            pair_bounds=np.append(np.searchsorted(mentions.sentence_rows[pairs.triggers], rows), len(source)),
            trigger_tokens=places[mentions.heads[pairs.portion]],
            trigger_hashes=join("type", types[pairs.portion]),
            trigger_bounds=np.append(
                np.searchsorted(mentions.sentence_rows[pairs.portion], rows), len(pairs.portion)
            ),
        )


class Opinion(NamedTuple):
    # For each pair, the scores of no role and of each.
    edges: Floats
    # For each trigger of the portion, the log-odds that it has an event.
    triggers: Floats


@dataclass(frozen=True)
class Reader(Encoder):
    """`training/reader.py` has the same network in torch."""

    def read(self, page: Page) -> Opinion:
        w, states = self._floats, self._encode(page, page.pair_tokens, page.trigger_tokens)
        source, target, top = (
            states.projected(w[name], tokens)
            for name, tokens in zip(("source", "target", "top"), page.pair_tokens.T, strict=True)
        )
        trigger_type, other_type, *others = (
            self._tables["marks"].look_up(hashes) for hashes in page.pair_hashes.T
        )
        source, target = source + trigger_type, target + other_type
        hidden = np.maximum(source + target + top + sum(others), 0)
        edges = hidden @ w["roles"] + (source * target) @ w["products"] + w["roles.bias"]
        hidden = states.projected(w["trigger"], page.trigger_tokens)
        hidden += self._tables["marks"].look_up(page.trigger_hashes)
        return Opinion(edges, np.maximum(hidden, 0) @ w["trigger.output"] + w["trigger.bias"])

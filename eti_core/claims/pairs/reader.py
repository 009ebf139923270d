"""A BiLSTM that reads each sentence once, and answers every question on each of its pairs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eti_core.claims.pairs.candidates import Candidates
from eti_core.events.pairs import DISTANCES
from eti_core.learning.arrays import Floats, Indices, covered, ranges
from eti_core.learning.encoder import Encoder, Sentences
from eti_core.learning.hashing import Hashes, join

MAX_STEPS = 8
MAX_BETWEEN = 24


@dataclass(frozen=True)
class Page(Sentences):
    """The sentences that have pairs. `pair_bounds` says where each one's pairs start."""

    pair_bounds: Indices
    # For each pair: the tokens of its first mention, of its second and of the top of their path.
    pair_tokens: Indices
    pair_hashes: Hashes
    # The first token and the end of the stretch between them, with one token of each.
    stretches: Indices
    # Where each pair's steps start; the token that each step reaches, and its kind.
    step_bounds: Indices
    step_tokens: Indices
    step_hashes: Hashes

    @classmethod
    def of(cls, pairs: Candidates) -> Self:
        cast, c, parses = pairs.cast, pairs.cast.context, pairs.cast.parses
        rows, path = np.unique(pairs.sentence_rows), pairs.collapsed
        starts, stops = parses.sentence_bounds[rows], parses.sentence_bounds[rows + 1]
        _, tokens = ranges(starts, stops)
        places = np.zeros(len(c.head), np.int64)
        places[tokens] = np.arange(len(tokens))
        of_tokens = [c.word, cast.trigger_types, c.type, c.tag, c.label]
        of_pairs = [
            join("types", cast.types[pairs.first], cast.types[pairs.second], pairs.is_turned),
            join("distance", pairs.is_turned, np.digitize(pairs.gap, DISTANCES)),
            join("steps", pairs.bare.lengths.clip(0, MAX_STEPS)),
            join("nearness", pairs.nearness.clip(0, 2), pairs.is_crossed),
        ]
        first, second = cast.mentions.heads[pairs.first], cast.mentions.heads[pairs.second]
        start, stop = places[pairs.between[0] - 1], places[pairs.between[1]] + 1
        return cls(
            bounds=np.append(0, np.cumsum(stops - starts)),
            heads=places[np.where(c.head[tokens] < 0, tokens, c.head[tokens])],
            vectors=cast.vectors,
            words=parses.words.codes[tokens].astype(np.int64),
            token_hashes=np.column_stack([join(f"token {n}", of[tokens]) for n, of in enumerate(of_tokens)]),
            pair_bounds=np.append(np.searchsorted(pairs.sentence_rows, rows), len(pairs)),
            pair_tokens=places[np.column_stack([first, second, np.where(path.tops < 0, first, path.tops)])],
            pair_hashes=np.column_stack(of_pairs),
            stretches=np.column_stack([np.maximum(start, stop - MAX_BETWEEN), stop]),
            step_bounds=np.append(0, np.cumsum(path.lengths)),
            step_tokens=places[np.where(path.tops[path.owners] < 0, path.low, pairs.reached(path))],
            step_hashes=join("step", c.label[path.low], path.up, path.places == 0, path.is_last),
        )


@dataclass(frozen=True)
class PairReader(Encoder):
    """`training/reader.py` has the same network in torch."""

    def read(self, page: Page) -> Floats:
        """For each pair, the score of each of `ANSWERS`."""
        w, marks, (starts, stops) = self._floats, self._tables["marks"], page.stretches.T
        between = np.flatnonzero(covered(starts, stops, len(page.words)))
        states = self._encode(page, page.pair_tokens, page.step_tokens, between)
        first, second, top = (
            states.projected(w[name], tokens)
            for name, tokens in zip(("first", "second", "top"), page.pair_tokens.T, strict=True)
        )
        steps = states.projected(w["step"], page.step_tokens) + marks.look_up(page.step_hashes)
        path = _highest(steps, page.step_bounds[:-1], page.step_bounds[1:])
        rows = states.rows[starts]
        stretch = _highest(states.values @ w["between"], rows, rows + stops - starts)
        described = sum(marks.look_up(hashes) for hashes in page.pair_hashes.T)
        hidden = np.maximum(first + second + top + path + stretch + described, 0)
        hidden = np.maximum(hidden @ w["hidden"] + (first * second) @ w["products"] + w["hidden.bias"], 0)
        return hidden @ w["output"] + w["output.bias"]


def _highest(values: Floats, starts: Indices, stops: Indices) -> Floats:
    """The maximum of each range of rows, or zeros. `np.maximum.reduceat` is several times slower."""
    order = np.argsort(starts - stops, kind="stable")
    starts, lengths = starts[order], (stops - starts)[order]
    highest = np.zeros((len(order), values.shape[1]), np.float32)
    for step in range(lengths.max(initial=0)):
        rows = values[starts[lengths > step] + step]
        highest[: len(rows)] = np.maximum(highest[: len(rows)], rows, out=rows) if step else rows
    return highest[np.argsort(order)]

"""The convolutions that turn word embeddings into each token's meaning in its context."""

from collections.abc import Sequence

import numpy as np

from eti_core.learning.arrays import Floats, Indices
from eti_core.learning.graphs import FLOATS, Graph, Precision
from eti_core.syntax.spacy_parts import Maxout

# So many tokens go through all layers while they are in the processor's cache.
TOKENS_PER_BLOCK = 256
DEVIATIONS = 5.5
"""The bytes of a layer's output span so many standard deviations, as its gains and shifts give them."""


class Encoder:
    """Residual layers, each over a token and its two neighbours."""

    def __init__(self, embedding: Maxout, layers: Sequence[Maxout], in_bytes: bool) -> None:
        powers = np.cumsum([layer.power for layer in (embedding, *layers)])
        *precisions, self.precision = (Precision(DEVIATIONS * p**0.5) if in_bytes else FLOATS for p in powers)
        graph = Graph()
        tokens = graph("Gather", graph.input(), graph.input(np.int64))
        for layer, precision in zip(layers, precisions, strict=True):
            # The first and the last token are only context.
            narrow = graph.narrow(tokens, precision)
            neighbours = (graph.rows(narrow, *cut) for cut in ((0, -2), (1, -1), (2, None)))
            windows = graph("Concat", *neighbours, axis=1)
            tokens = graph("Add", layer.apply(graph, windows, precision), graph.rows(tokens, 1, -1))
        self._reach, self._run = (
            len(layers),
            graph.function(graph.narrow(tokens, self.precision), in_blocks=True),
        )

    def __call__(self, embeddings: Floats, words: Indices, bounds: Indices) -> np.ndarray:
        """A row for each token, at `precision`.

        `words` are rows of `embeddings`, and `bounds` cuts them into passages. Blanks between the passages
        keep each out of the others' reach.
        """
        reach, embeddings = self._reach, np.vstack([embeddings, np.zeros_like(embeddings[:1])])
        padded = np.insert(words, np.repeat(bounds, reach), -1)
        blocks = [
            self._run(embeddings, padded[start : start + TOKENS_PER_BLOCK + 2 * reach])[0]
            for start in range(0, len(padded) - 2 * reach, TOKENS_PER_BLOCK)
        ]
        return np.concatenate(blocks)[padded[reach:-reach] >= 0]

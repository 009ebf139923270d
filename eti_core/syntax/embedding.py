"""What the parser knows of a word out of context: spaCy's `MultiHashEmbed`, once for each distinct word."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import NORM, ORTH
from spacy.tokens import Doc
from spacy.vocab import Vocab

from eti_core.learning.arrays import Floats, Indices, distinct
from eti_core.learning.graphs import FLOATS, Graph
from eti_core.syntax.spacy_parts import Maxout, Model, columns_of, layers_of

WORD_ATTRIBUTES = ["NORM", "PREFIX", "SUFFIX", "SHAPE"]
# So many words' features stay in the processor's cache.
WORDS_PER_BLOCK = 512


class Embedding:
    def __init__(self, model: Model, vocab: Vocab) -> None:
        self._vocab, self._tables = vocab, layers_of(model, "hashembed")
        self._projections = [layer.get_param("W").T for layer in layers_of(model, "static_vectors")]
        [self.layer] = Maxout.all_of(model)
        graph = Graph()
        parts = [graph.input() for _ in self._tables]
        parts += [graph.product(graph.input(), projection) for projection in self._projections]
        self._run = graph.function(
            self.layer.apply(graph, graph("Concat", *parts, axis=1), FLOATS), in_blocks=True
        )

    def __call__(self, docs: Sequence[Doc]) -> tuple[Floats, Indices]:
        """A row for each distinct word, and each token's row. `'s` is a different word for each norm."""
        spellings, norms = columns_of(docs, ORTH, NORM)
        firsts, rows = distinct(spellings ^ norms << np.uint64(1))
        words = Doc(self._vocab, words=[self._vocab.strings[key] for key in spellings[firsts].tolist()])
        words.from_array([NORM], norms[firsts])  # type: ignore[arg-type]
        keys = words.to_array([*WORD_ATTRIBUTES, getattr(self._vocab.vectors, "attr", ORTH)])
        blocks = np.split(keys, range(WORDS_PER_BLOCK, len(keys), WORDS_PER_BLOCK))
        return np.concatenate(list(map(self._embed, blocks))), rows

    def _embed(self, keys: np.ndarray) -> Floats:
        """A row of `keys` has a word's attributes, and last the key of its vector."""
        parts = [table.predict(keys[:, column]) for column, table in enumerate(self._tables)]
        if self._projections:
            rows = self._vocab.vectors.find(keys=keys[:, -1])
            parts.append(self._vocab.vectors.data[rows] * (rows >= 0)[:, None])
        return self._run(*parts)[0]

"""The tagger's network as torch trains it."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from eti_core.learning.arrays import Indices, Mask
from eti_core.learning.chains import Likelihood
from eti_core.learning.lstm import WAYS
from eti_core.names.hints import HINTS, MATCH_COLUMNS
from eti_core.names.labelled import LabelledCorpus
from eti_core.names.tagger import SPELLING_ROWS, VECTOR_SCALE, spelling_matrix, vector_rows
from eti_core.syntax.word_vectors import WordVectors

FORBIDDEN = -10_000.0
GUESSES_PER_STEP = 256
# So many times a unit vector's parts have about the spread that the LSTM's first weights expect.
STRETCH = 4
# How fast a corpus's reading of a type may drift from the shared one.
OWN_SHARE = 0.2


@dataclass(frozen=True)
class Shape:
    spelling_width: int = 64
    hint_width: int = 32
    hidden_width: int = 160
    dropout: float = 0.35
    vector_dropout: float = 0.15
    name_dropout: float = 0.1
    match_dropout: float = 0.1


class CrfLayer(nn.Module):
    def __init__(self, shared: Tensor, types: Sequence[int]) -> None:
        """`shared` has a row for each label of all corpora, and `types` has this corpus's among all types."""
        super().__init__()
        self.shared, self.rows = shared, [0, *(2 * type + place for type in types for place in (1, 2))]
        labels = torch.arange(len(self.rows))
        self.own = nn.Parameter(torch.zeros(len(labels), shared.shape[1]))
        self.bias = nn.Parameter(torch.zeros(len(labels)))
        # "Outside" means something else in each corpus, so it may drift freely.
        self.own_share = torch.where(labels == 0, 1.0, OWN_SHARE)[:, None]
        self.preferences = nn.Parameter(torch.zeros(len(labels), len(labels)))
        continues = (labels > 0) & (labels % 2 == 0)
        same_type = (labels[:, None] + 1) // 2 == (labels + 1) // 2
        self.penalties = torch.where(continues & ~same_type, FORBIDDEN, 0.0)

    @property
    def weight(self) -> Tensor:
        return self.shared[self.rows] + self.own_share * self.own

    @property
    def transitions(self) -> Tensor:
        return self.preferences + self.penalties

    def forward(self, states: Tensor, labels: Indices, real: Mask) -> Tensor:
        """The negative log-likelihood of `labels`, which has a row for each sentence, padded at its end."""
        emissions, transitions = states @ self.weight.T + self.bias, self.transitions
        emissions[:, 0] += transitions[0]  # Label 0 precedes each sentence.
        likelihood = Likelihood(np.append(0, real.sum(axis=1).cumsum()), labels[real], len(transitions))
        inputs = emissions[torch.from_numpy(real)][torch.from_numpy(likelihood.order)].T, transitions
        value, *gradients = likelihood.loss(*(tensor.detach().numpy() for tensor in inputs))
        # A sum that has those gradients hands them to torch.
        first, second = ((x * torch.from_numpy(g)).sum() for x, g in zip(inputs, gradients, strict=True))
        return first + second + (value - first - second).detach()

    def export(self, prefix: str) -> dict[str, Tensor]:
        outputs = {f"{way}.output": half for way, half in zip(WAYS, self.weight.chunk(2, dim=1), strict=True)}
        weights = {"output.bias": self.bias, "transitions": self.transitions, **outputs}
        return {prefix + name: weight for name, weight in weights.items()}


class Encoder(nn.Module):
    def __init__(self, vectors: WordVectors, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.vocabulary = {word: row for row, word in enumerate(vectors.words)}
        scaled = np.pad(STRETCH * vectors.vectors, ((0, 1), (0, 0))).clip(-1, 1)
        self.vectors = np.round(scaled * VECTOR_SCALE).astype(np.int8)
        self.spelling = nn.EmbeddingBag(
            SPELLING_ROWS, shape.spelling_width, mode="sum", include_last_offset=True
        )
        nn.init.normal_(self.spelling.weight, std=0.05)
        self.hints = nn.Parameter(0.2 * torch.randn(HINTS, shape.hint_width))
        width = self.vectors.shape[1] + shape.spelling_width + shape.hint_width
        self.forwards, self.backwards = (nn.LSTM(width, shape.hidden_width) for _ in WAYS)
        self.guess = nn.Linear(shape.spelling_width, self.vectors.shape[1])
        self.known_spellings = spelling_matrix(vectors.words)

    def guessing_loss(self, random: np.random.Generator) -> Tensor:
        """How badly spelling alone predicts word vectors.

        This teaches from unlabelled text what an ending such as `-inib` means, for words with no vector.
        """
        if not self.vocabulary:
            return torch.zeros(())
        rows = random.integers(len(self.vocabulary), size=GUESSES_PER_STEP)
        guesses = self.guess(self._spell(self.known_spellings[rows]))
        return nn.functional.mse_loss(guesses, torch.from_numpy(self.vectors[rows]) / VECTOR_SCALE)

    def _spell(self, bags: sparse.csr_array) -> Tensor:
        weights = nn.functional.dropout(torch.from_numpy(bags.data), self.shape.dropout / 2)
        return self.spelling(
            torch.from_numpy(bags.indices).long(), torch.from_numpy(bags.indptr).long(), weights
        )

    def forward(self, corpus: LabelledCorpus, tokens: Indices, random: np.random.Generator) -> Tensor:
        """`tokens` has a row for each sentence, padded with -1."""
        # Each sentence is mirrored within its own length, so padding comes last in both directions.
        (sentences, places), lengths = tokens.shape, (tokens >= 0).sum(axis=1)
        mirrored = (lengths - 1 - np.arange(places)[:, None]) % places * sentences + np.arange(sentences)
        rows = torch.from_numpy(mirrored.ravel())

        def mirror(values: Tensor) -> Tensor:
            return values.flatten(end_dim=1).index_select(0, rows).view(values.shape)

        inputs = _drop(self._inputs(corpus, tokens.T, random), self.shape.dropout / 2)
        states = torch.cat([self.forwards(inputs)[0], mirror(self.backwards(mirror(inputs))[0])], dim=2)
        return _drop(states, self.shape.dropout).transpose(0, 1)

    def _inputs(self, corpus: LabelledCorpus, tokens: Indices, random: np.random.Generator) -> Tensor:
        distinct, codes = np.unique(
            [corpus.words.codes[tokens], corpus.glosses.codes[tokens]], return_inverse=True
        )
        word, gloss = torch.from_numpy(codes.reshape(2, *tokens.shape))
        # Now and then a word is misspelt, or the vocabulary is withheld, so that the network learns to know
        # new names by their context.
        misspelt = random.random(len(distinct)) < self.shape.name_dropout
        values = [corpus.words.values[code] for code in distinct]
        values = [
            _misspell(value, random) if hide else value for value, hide in zip(values, misspelt, strict=True)
        ]
        hints = corpus.hints[tokens]
        hints[:, random.random(tokens.shape[1]) < self.shape.match_dropout, :MATCH_COLUMNS] = False

        vectors = torch.from_numpy(self.vectors[vector_rows(values, self.vocabulary)]) / VECTOR_SCALE
        vectors = vectors * (torch.rand(len(values), 1) > self.shape.vector_dropout)
        spellings = nn.functional.embedding(word, self._spell(spelling_matrix(values)))
        return torch.cat(
            [(vectors[word] + vectors[gloss]) / 2, spellings, torch.from_numpy(hints).float() @ self.hints],
            dim=2,
        )

    def export(self) -> dict[str, Tensor]:
        weights = {"spelling": self.spelling.weight, "hints": self.hints}
        for way in WAYS:
            lstm = getattr(self, way)
            weights[f"{way}.input"], weights[f"{way}.recurrent"] = lstm.weight_ih_l0, lstm.weight_hh_l0
            weights[f"{way}.bias"] = lstm.bias_ih_l0 + lstm.bias_hh_l0
        return weights


def _drop(states: Tensor, share: float) -> Tensor:
    """Dropout of the same units throughout a sentence (Gal and Ghahramani 2016), which needs few draws."""
    return states * nn.functional.dropout(torch.ones(states.shape[1:]), share)


def _misspell(word: str, random: np.random.Generator) -> str:
    """Change one letter or digit for another of its kind, and spare the ending of an ordinary word."""
    if len(word) < 3:
        return word
    place = random.integers(max(len(word) - 3, 1) if word[1:].islower() else len(word))
    kind = ascii_lowercase if word[place].islower() else ascii_uppercase if word[place].isupper() else digits
    return word[:place] + kind[random.integers(len(kind))] + word[place + 1 :]

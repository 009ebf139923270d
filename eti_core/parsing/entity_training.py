"""Train the entity tagger on several corpora at once.

A corpus labels only its own types, so each has its own CRF over one shared encoder (Crichton et al.
2017). The first corpus's CRF is the one that is kept.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import torch
from torch import Tensor, nn

from eti_core.parses import Indices, Parses
from eti_core.parsing.entity_tagger import (
    SPELLING_ROWS,
    VECTOR_SCALE,
    EntityTagger,
    spelling_matrix,
    vector_rows,
)
from eti_core.parsing.word_vectors import WordVectors
from eti_core.progress import progress
from eti_core.strings import Strings

FORBIDDEN = -10_000.0


@dataclass(frozen=True)
class EntitySettings:
    steps: int = 5000
    tokens_per_batch: int = 700
    spelling_width: int = 48
    hidden_width: int = 112
    dropout: float = 0.4
    vector_dropout: float = 0.05
    learning_rate: float = 0.005
    first_corpus_weight: float = 3.0
    seed: int = 0


@dataclass(frozen=True)
class LabelledCorpus:
    """Sentences with a label for each token, in `EntityTagger`'s numbering."""

    types: list[str]
    words: Strings
    bounds: Indices
    labels: Indices

    @classmethod
    def of(cls, parses: Parses, entities: pa.Table) -> Self:
        """Of entities that overlap, the longest is learned. Those that cross a sentence's end are not."""
        types = sorted(set(entities["type"].to_pylist()))
        first, end = parses.locate_rows(entities)
        kinds = np.searchsorted(types, entities["type"].to_pylist())
        labels = np.zeros(len(parses.words), np.int64)
        for row in np.argsort(first - end, kind="stable"):
            span = slice(first[row], end[row])
            if len(set(parses.sentence_rows[span])) == 1 and not labels[span].any():
                labels[span] = 2 * kinds[row] + 2
                labels[span.start] -= 1
        return cls(types, parses.words, parses.sentence_bounds, labels)

    def batches(self, size: int, random: np.random.Generator) -> Iterator[Indices]:
        """Without end, sentences of like length as a matrix of tokens that is padded with -1."""
        lengths = np.diff(self.bounds)
        while True:
            order = np.argsort(lengths * random.uniform(1, 1.2, len(lengths)))
            batches = np.split(order, np.flatnonzero(np.diff(np.cumsum(lengths[order]) // size)) + 1)
            for number in random.permutation(len(batches)):
                rows = batches[number][:, None]
                places = np.arange(lengths[rows].max())
                yield np.where(places < lengths[rows], self.bounds[rows] + places, -1)


class Crf(nn.Module):
    def __init__(self, width: int, types: int) -> None:
        super().__init__()
        labels = torch.arange(2 * types + 1)
        self.output = nn.Linear(width, len(labels))
        self.preferences = nn.Parameter(torch.zeros(len(labels), len(labels)))
        continues = (labels > 0) & (labels % 2 == 0)
        same_type = (labels[:, None] + 1) // 2 == (labels + 1) // 2
        self.penalties = torch.where(continues & ~same_type, FORBIDDEN, 0.0)

    @property
    def transitions(self) -> Tensor:
        return self.preferences + self.penalties

    def forward(self, states: Tensor, labels: Tensor, real: Tensor) -> Tensor:
        """The negative log-likelihood of `labels`, by the scaled forward algorithm."""
        emissions, transitions = self.output(states).log_softmax(dim=2), self.transitions
        previous = nn.functional.pad(labels, (1, -1))
        gold = emissions.gather(2, labels[..., None])[..., 0] + transitions[previous, labels]
        moves, belief, totals = transitions.exp(), torch.eye(len(transitions))[:1], []
        for likelihoods in emissions.exp().unbind(dim=1):
            belief = (belief @ moves) * likelihoods
            totals.append(belief.sum(dim=1, keepdim=True))
            belief = belief / totals[-1]
        return (torch.cat(totals, dim=1).log() - gold)[real].sum()


class Encoder(nn.Module):
    def __init__(self, vectors: WordVectors, settings: EntitySettings) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary = {word: row for row, word in enumerate(vectors.words)}
        # Four times a unit vector's parts have about the spread that the LSTM's first weights expect.
        scaled = np.pad(4 * vectors.vectors, ((0, 1), (0, 0))).clip(-1, 1)
        self.vectors = np.round(scaled * VECTOR_SCALE).astype(np.int8)
        self.spelling = nn.EmbeddingBag(
            SPELLING_ROWS, settings.spelling_width, mode="sum", include_last_offset=True
        )
        nn.init.normal_(self.spelling.weight, std=0.05)
        width = self.vectors.shape[1] + settings.spelling_width
        self.forwards, self.backwards = (
            nn.LSTM(width, settings.hidden_width, batch_first=True) for _ in range(2)
        )
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, words: Strings, tokens: Indices) -> Tensor:
        distinct, codes = np.unique(words.codes[tokens], return_inverse=True)
        values = [words.values[code] for code in distinct]
        bags = spelling_matrix(values)
        spellings = self.spelling(
            torch.from_numpy(bags.indices).long(),
            torch.from_numpy(bags.indptr).long(),
            nn.functional.dropout(torch.from_numpy(bags.data), self.settings.dropout / 2),
        )
        vectors = torch.from_numpy(self.vectors[vector_rows(values, self.vocabulary)]) / VECTOR_SCALE
        vectors = vectors * (torch.rand(len(values), 1) > self.settings.vector_dropout)
        inputs = torch.cat([vectors, spellings], dim=1)[torch.from_numpy(codes.reshape(tokens.shape))]
        inputs = nn.functional.dropout(inputs, self.settings.dropout / 2)

        # Each sentence is mirrored within its own length, so padding comes last in both directions.
        lengths = (tokens >= 0).sum(axis=1, keepdims=True)
        mirror = np.arange(len(tokens))[:, None], (lengths - 1 - np.arange(tokens.shape[1])) % tokens.shape[1]
        states = self.forwards(inputs)[0], self.backwards(inputs[mirror])[0][mirror]
        return self.dropout(torch.cat(states, dim=2))


def train_entities(
    corpora: Sequence[LabelledCorpus], vectors: WordVectors, settings: EntitySettings
) -> EntityTagger:
    random = np.random.default_rng(settings.seed)
    shares = np.array([len(corpus.labels) for corpus in corpora]) ** 0.25
    shares[0] *= settings.first_corpus_weight
    streams = [corpus.batches(settings.tokens_per_batch, random) for corpus in corpora]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        encoder = Encoder(vectors, settings)
        crfs = [Crf(2 * settings.hidden_width, len(corpus.types)) for corpus in corpora]
        parameters = list(nn.ModuleList([encoder, *crfs]).parameters())
        optimizer = torch.optim.AdamW(parameters, settings.learning_rate, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, settings.steps)
        for turn in progress(
            random.choice(len(corpora), settings.steps, p=shares / shares.sum()), "Entities"
        ):
            corpus, tokens = corpora[turn], next(streams[turn])
            labels, real = torch.from_numpy(corpus.labels[tokens]), torch.from_numpy(tokens >= 0)
            optimizer.zero_grad()
            (crfs[turn](encoder(corpus.words, tokens), labels, real) / settings.tokens_per_batch).backward()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            schedule.step()
    return EntityTagger(corpora[0].types, vectors.words, _export(encoder, crfs[0]))


def _export(encoder: Encoder, crf: Crf) -> dict[str, np.ndarray]:
    weights = {
        "spelling": encoder.spelling.weight,
        "output.bias": crf.output.bias,
        "transitions": crf.transitions,
    }
    for way, output in zip(("forwards", "backwards"), crf.output.weight.chunk(2, dim=1), strict=True):
        lstm = getattr(encoder, way)
        weights[f"{way}.input"] = lstm.weight_ih_l0
        weights[f"{way}.recurrent"] = lstm.weight_hh_l0
        weights[f"{way}.bias"] = lstm.bias_ih_l0 + lstm.bias_hh_l0
        weights[f"{way}.output"] = output
    halves = {name: weight.detach().half().contiguous().numpy() for name, weight in weights.items()}
    return {"vectors": encoder.vectors, **halves}

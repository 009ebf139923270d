"""The `Encoder` in torch, and the loop that fits a reader built on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from eti_core.learning.arrays import Indices, ranges
from eti_core.learning.encoder import Sentences
from eti_core.learning.hashing import Hashes
from eti_core.learning.lstm import WAYS

# How often each feature of a token is withheld: its lemma, the trigger model's type, and the rest.
WITHHELD = np.array([0.15, 0.3, 0, 0, 0])
DEPENDENTS_SHARE = 0.5
WARM_UP = 0.1

Batch = TypeVar("Batch")


@dataclass(frozen=True)
class ReaderSettings:
    token_width: int = 64
    hidden_width: int = 80
    state_width: int = 128
    pair_width: int = 96
    min_count: int = 12
    epochs: int = 12
    min_steps: int = 60
    tokens_per_batch: int = 700
    learning_rate: float = 0.005
    weight_decay: float = 0.05
    dropout: float = 0.25
    seed: int = 0


class _Table(nn.Embedding):
    """A row for each frequent hash, and zeros for the rest."""

    def __init__(self, hashes: Sequence[Hashes], width: int, min_count: int, spread: float) -> None:
        keys, counts = np.unique(np.concatenate([part.ravel() for part in hashes]), return_counts=True)
        self.keys = keys[counts >= min(min_count, counts.max(initial=0))]
        super().__init__(len(self.keys) + 1, width, padding_idx=len(self.keys))
        nn.init.normal_(self.weight[:-1], std=spread)

    def of(self, hashes: Hashes) -> Tensor:
        rows = np.searchsorted(self.keys, hashes)
        return self(
            torch.from_numpy(
                np.where(np.append(self.keys, np.uint64(0))[rows] == hashes, rows, len(self.keys))
            )
        )


class TorchEncoder(nn.Module):
    """`marks` are the hashes with which a reader describes its pairs."""

    def __init__(self, pages: Sequence[Sentences], marks: Sequence[Hashes], settings: ReaderSettings) -> None:
        super().__init__()
        self.dropout, hidden, state = settings.dropout, settings.hidden_width, settings.state_width
        self.tokens = _Table(
            [page.token_hashes for page in pages], settings.token_width, settings.min_count, 0.2
        )
        self.marks = _Table(marks, settings.pair_width, 1, 0.1)
        width = pages[0].vectors.shape[1] + settings.token_width
        self.lstms = nn.ModuleList(nn.LSTM(width, hidden) for _ in WAYS)
        self.own = nn.Linear(2 * hidden, state)
        self.head, self.dependents = (nn.Linear(2 * hidden, state, bias=False) for _ in range(2))

    def encode(self, page: Sentences, starts: Indices, stops: Indices, random: np.random.Generator) -> Tensor:
        (owners, tokens), count, lengths = ranges(starts, stops), len(starts), stops - starts
        places = tokens - starts[owners]

        def drop(values: Tensor, share: float) -> Tensor:
            """Of the same units throughout a sentence."""
            return values * take(functional.dropout(torch.ones(count, values.shape[1]), share), owners)

        hashes = page.token_hashes[tokens] * (random.random((len(tokens), len(WITHHELD))) >= WITHHELD)
        inputs = torch.cat(
            [torch.from_numpy(page.vectors[page.words[tokens]]), self.tokens.of(hashes).sum(1)], 1
        )
        inputs, halves = drop(inputs, 0.8 * self.dropout), []
        # Each sentence is mirrored within its own length, so padding comes last in both directions.
        for lstm, steps in zip(self.lstms, (places, lengths[owners] - 1 - places), strict=True):
            cells = steps * count + owners
            grid = torch.zeros(lengths.max() * count, inputs.shape[1]).index_copy(
                0, torch.from_numpy(cells), inputs
            )
            halves.append(take(lstm(grid.view(-1, count, inputs.shape[1]))[0].flatten(0, 1), cells))
        states, heads = (
            drop(torch.cat(halves, 1), self.dropout),
            page.heads[tokens] - tokens + np.arange(len(tokens)),
        )
        mixed = self.own(states) + take(self.head(states), heads)
        mixed = mixed.index_add(0, torch.from_numpy(heads), self.dependents(states), alpha=DEPENDENTS_SHARE)
        return drop(mixed.relu(), 0.4 * self.dropout)

    def arrays(self, further: dict[str, Tensor]) -> dict[str, np.ndarray]:
        """The weights of an `Encoder`, with a reader's own."""
        weights = further | {
            "own": self.own.weight.T,
            "own.bias": self.own.bias,
            "head": self.head.weight.T,
            "dependents": DEPENDENTS_SHARE * self.dependents.weight.T,
            "tokens": self.tokens.weight[:-1],
            "marks": self.marks.weight[:-1],
        }
        for way, lstm in zip(WAYS, self.lstms, strict=True):
            given, recurrent, *biases = lstm.parameters()
            weights |= {
                f"{way}.input": given.T,
                f"{way}.recurrent": recurrent,
                f"{way}.bias": biases[0] + biases[1],
            }
        arrays = {name: weight.detach().half().numpy() for name, weight in weights.items()}
        return arrays | {"tokens.keys": self.tokens.keys, "marks.keys": self.marks.keys}


def descend(
    network: nn.Module, batches: Sequence[Batch], loss: Callable[[Batch], Tensor], settings: ReaderSettings
) -> None:
    """A step for each batch, at a rate that rises and then falls to nothing."""
    optimizer = torch.optim.AdamW(
        network.parameters(),
        settings.learning_rate,
        (0.9, 0.98),
        weight_decay=settings.weight_decay,
        fused=True,
    )
    for step, batch in enumerate(batches, start=1):
        progress = step / (len(batches) + 1)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * min(
            progress / WARM_UP, (1 - progress) / (1 - WARM_UP)
        )
        optimizer.zero_grad()
        (loss(batch) / 100).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2)
        optimizer.step()


def take(values: Tensor, rows: Indices) -> Tensor:
    return values.index_select(0, torch.from_numpy(rows))

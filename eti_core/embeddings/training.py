"""Training the language model, a shard of token ids at a time."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from eti_core.bundle import Bundle
from eti_core.corpora.sources import MEDLINE
from eti_core.embeddings import FEATURE_VERSION, MODEL, VECTORS_FILE
from eti_core.embeddings.network import Batch, Network
from eti_core.embeddings.settings import Negatives, Settings
from eti_core.embeddings.token_ids import Corpus, Shard
from eti_core.embeddings.word2vec import write_word2vec
from eti_core.errors import EtiError

WINDOWS_PER_GROUP = 16


class Sampler:
    """Draws windows and wrong words for batches of documents."""

    def __init__(self, corpus: Corpus, settings: Settings) -> None:
        self.settings = settings
        self.idf = corpus.idf
        shares = np.maximum(corpus.counts, 1) / corpus.counts.sum()
        self.keep = np.sqrt(settings.subsampling / shares)
        odds = corpus.counts ** (0.75 if settings.negatives is Negatives.FREQUENCY else 0.0)
        self.cumulative_odds = np.cumsum(odds)

    def batches(self, shard: Shard, random: np.random.Generator, device: torch.device) -> Iterator[Batch]:
        texts, step = shard.documents(), self.settings.documents_per_step
        order = random.permutation(len(texts))
        for first in range(0, len(order), step):
            chosen = order[first : first + step]
            ids = np.concatenate([texts[number] for number in chosen]).astype(np.int64)
            documents = np.repeat(np.arange(len(chosen)), shard.lengths[chosen])
            last_tokens = self._window_ends(ids, documents, random)
            if len(last_tokens):
                weights = (self.idf[ids] / np.bincount(documents, self.idf[ids])[documents]).astype(
                    np.float32
                )
                arrays = ids, documents, weights, last_tokens, self._wrong_ids(len(last_tokens), random)
                yield Batch(*(torch.from_numpy(array).to(device) for array in arrays))

    def _window_ends(self, ids: NDArray, documents: NDArray, random: np.random.Generator) -> NDArray:
        places = np.arange(len(ids)) - np.searchsorted(documents, documents)
        used = (places >= self.settings.window - 1) & (random.random(len(ids)) < self.keep[ids])
        groups = -(-used.sum() // WINDOWS_PER_GROUP)
        # `resize` fills the last group by starting over.
        return np.resize(random.permutation(np.flatnonzero(used)), (groups, WINDOWS_PER_GROUP))

    def _wrong_ids(self, groups: int, random: np.random.Generator) -> NDArray:
        draws = random.random((groups, self.settings.negatives_per_window)) * self.cumulative_odds[-1]
        return np.searchsorted(self.cumulative_odds, draws, side="right")


class Training:
    """A run that saves itself after each shard, and takes up a saved run of the same corpus and settings.

    A round is one shard of one epoch. Its random numbers depend on its number alone, so on the
    CPU a resumed run equals an unbroken one.
    """

    def __init__(self, corpus: Corpus, settings: Settings, checkpoints: Path) -> None:
        if not any((Shard.read(path).lengths >= settings.window).any() for path in corpus.shards):
            raise EtiError(f"there is nothing to train on: no document has {settings.window} tokens")
        self.corpus, self.settings = corpus, settings
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        generator = torch.Generator().manual_seed(settings.seed)
        self.network = Network(len(corpus.vocabulary), settings, generator).to(self.device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), fused=True)
        self.rounds, self.rounds_done = settings.epochs * len(corpus.shards), 0
        run = hashlib.sha256(f"{corpus.checksum} {settings}".encode()).hexdigest()[:16]
        self.checkpoint = checkpoints / f"checkpoint-{run}.safetensors"
        if self.checkpoint.exists():
            self._restore()

    @property
    def vectors(self) -> NDArray[np.float32]:
        return self.network.vectors.detach().cpu().numpy()

    def run(self) -> Iterator[float]:
        """Do the remaining rounds, and yield the mean loss of each."""
        sampler = Sampler(self.corpus, self.settings)
        while self.rounds_done < self.rounds:
            shard = Shard.read(self.corpus.shards[self.rounds_done % len(self.corpus.shards)])
            random = np.random.default_rng([self.settings.seed, self.rounds_done])
            left = 1 - self.rounds_done / self.rounds
            self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * left
            losses = [self._step(batch) for batch in sampler.batches(shard, random, self.device)]
            self.rounds_done += 1
            self._save()
            yield float(sum(losses)) / max(len(losses), 1)

    def export(self, bundle: Bundle) -> Bundle:
        return bundle.with_model(
            MODEL,
            lambda folder: write_word2vec(folder / VECTORS_FILE, self.corpus.vocabulary, self.vectors),
            feature_version=FEATURE_VERSION,
            training_data=[MEDLINE],
            details={
                "documents": self.corpus.documents,
                "tokens": int(self.corpus.counts.sum()),
                "vocabulary": len(self.corpus.vocabulary),
                "token_ids_checksum": self.corpus.checksum,
                "settings": asdict(self.settings),
            },
        )

    def _step(self, batch: Batch) -> torch.Tensor:
        self.optimizer.zero_grad()
        loss = self.network(batch)
        loss.backward()
        self.optimizer.step()
        return loss.detach()

    def _save(self) -> None:
        tensors = {"rounds_done": torch.tensor(self.rounds_done), **self.network.state_dict()}
        for number, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"adam.{number}.{name}": value for name, value in state.items()}
        self.checkpoint.parent.mkdir(parents=True, exist_ok=True)
        draft = self.checkpoint.with_suffix(".draft")
        save_file(tensors, draft)
        draft.replace(self.checkpoint)

    def _restore(self) -> None:
        try:
            tensors = load_file(self.checkpoint)
        except SafetensorError as error:
            raise EtiError(f"{self.checkpoint} is damaged: delete it to train from the start") from error
        self.rounds_done = int(tensors.pop("rounds_done"))
        self.network.load_state_dict({name: tensors.pop(name) for name in self.network.state_dict()})
        optimizer = self.optimizer.state_dict()
        for key, value in tensors.items():
            _, number, name = key.split(".")
            optimizer["state"].setdefault(int(number), {})[name] = value
        self.optimizer.load_state_dict(optimizer)

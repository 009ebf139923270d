"""Training the language model, a shard of token ids at a time."""

import hashlib
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict
from math import ceil
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from eti_core.bundle import Bundle
from eti_core.corpora.sources import MEDLINE
from eti_core.embeddings import FEATURE_VERSION, MODEL, VECTORS_FILE
from eti_core.embeddings.batches import Batch, Sampler
from eti_core.embeddings.checkpoint import Checkpoint
from eti_core.embeddings.network import Network
from eti_core.embeddings.settings import CHECKPOINT_SECONDS, Settings
from eti_core.embeddings.team import Team
from eti_core.embeddings.token_ids import Corpus, Shard
from eti_core.embeddings.word2vec import write_word2vec
from eti_core.errors import EtiError

# It rises with any change to the draws or the steps, so that no run is finished by another recipe.
RECIPE_VERSION = 2


def uses_bfloat16(device: torch.device) -> bool:
    """On GPUs from Ampere on. It has the range of single precision, so the loss needs no scaling."""
    return device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)


class Training:
    """A run that saves itself now and then, and takes up a saved run of the same corpus and settings.

    A round is one shard of one epoch. Its random numbers depend on its number alone, so on the
    CPU a resumed run equals an unbroken one. The members of a team do consecutive rounds side by side,
    each cut into the same number of steps, and a step learns from all their batches as from one.
    """

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        checkpoints: Path,
        team: Team | None = None,
        checkpoint_seconds: float = CHECKPOINT_SECONDS,
    ) -> None:
        if all(summary.longest < settings.window for summary in corpus.summaries):
            raise EtiError(f"there is nothing to train on: no document has {settings.window} tokens")
        self.corpus, self.settings, self.checkpoint_seconds = corpus, settings, checkpoint_seconds
        self.team = team or Team.alone()
        self.mixed_precision = uses_bfloat16(self.team.device)
        self.sampler = Sampler(corpus, settings, self.team.device)
        generator = torch.Generator().manual_seed(settings.seed)
        self.network = Network(len(corpus.vocabulary), settings, generator).to(self.team.device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), settings.learning_rate, fused=True)
        self.rounds, self.rounds_done = settings.epochs * len(corpus.shards), 0
        run = hashlib.sha256(f"{RECIPE_VERSION} {corpus.checksum} {settings}".encode()).hexdigest()[:16]
        self.checkpoint = checkpoints / f"checkpoint-{run}.npz"
        # The others may be on machines without the file.
        self.rounds_done = self.team.leader(self._starting_point).restore(self.network, self.optimizer)
        self._saved_at = time.monotonic()

    @property
    def vectors(self) -> NDArray[np.float32]:
        return self.network.vectors.detach().cpu().numpy()

    def run(self) -> Iterator[float]:
        """Do the remaining rounds, as many at once as the team has members, and yield their mean loss."""
        with ThreadPoolExecutor(1) as reader:
            upcoming = reader.submit(self._read, self.rounds_done)
            for first in range(self.rounds_done, self.rounds, self.team.size):
                last = min(first + self.team.size, self.rounds)
                shard, upcoming = upcoming, reader.submit(self._read, last)
                loss = self._train(shard, range(first, last))
                self.rounds_done = last
                self.team.leader(self._save_if_due)
                yield loss

    def step(self, batch: Batch, pairs: int) -> torch.Tensor:
        """Descend the mean loss of the team's `pairs`, and return the sum of this batch's losses.

        Nothing here makes the host wait for the device.
        """
        self.optimizer.zero_grad()
        with torch.autocast(self.team.device.type, torch.bfloat16, enabled=self.mixed_precision):
            loss = self.network(batch)
        (loss / pairs).backward()
        self.team.add_up([weights.grad for weights in self.network.parameters() if weights.grad is not None])
        self.optimizer.step()
        return loss.detach()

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
                "processes": self.team.size,
            },
        )

    def _read(self, first_round: int) -> Shard:
        mine = first_round + self.team.rank
        return self.corpus.read(mine % len(self.corpus.shards)) if mine < self.rounds else Shard.empty()

    def _train(self, shard: Future[Shard], rounds: range) -> float:
        documents = max(self.corpus.summaries[n % len(self.corpus.shards)].documents for n in rounds)
        steps = ceil(documents / self.settings.documents_per_step)
        batches: list[Batch] = []

        def plan() -> list[int]:
            batches.extend(self.sampler.batches(shard.result(), steps, rounds.start + self.team.rank))
            return [batch.pairs for batch in batches]

        pairs = [sum(of_members) for of_members in zip(*self.team.each(plan), strict=True)]
        self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * (1 - rounds.start / self.rounds)
        loss = torch.zeros((), device=self.team.device)
        for batch, count in zip(batches, pairs, strict=True):
            if count:
                loss += self.step(batch, count)
        self.team.add_up([loss])
        return loss.item() / max(sum(pairs), 1)

    def _starting_point(self) -> Checkpoint:
        if self.checkpoint.exists():
            return Checkpoint.read(self.checkpoint)
        return Checkpoint.of(0, self.network, self.optimizer)

    def _save_if_due(self) -> None:
        if self.rounds_done == self.rounds or time.monotonic() - self._saved_at >= self.checkpoint_seconds:
            Checkpoint.of(self.rounds_done, self.network, self.optimizer).write(self.checkpoint)
            self._saved_at = time.monotonic()

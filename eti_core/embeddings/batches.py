"""From a shard of token ids to the batches of its steps, all drawn at once on the device."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from eti_core.embeddings.settings import Negatives, Settings
from eti_core.embeddings.token_ids import Corpus, Shard

WINDOWS_PER_GROUP = 16


@dataclass(frozen=True)
class Batch:
    """Whole documents, and the windows of them to learn from.

    The windows of a group are ranked against the same wrong words.
    """

    documents: int
    ids: Tensor  # (tokens,) the documents, end to end
    token_documents: Tensor  # (tokens,) the document of each token, counting from 0
    weights: Tensor  # (tokens,) each token's share of its document's idf
    windows: Tensor  # (groups, windows, words) ids
    window_documents: Tensor  # (groups, windows)
    wrong_ids: Tensor  # (groups, negatives)

    @property
    def pairs(self) -> int:
        """Of a window and a wrong word."""
        return self.window_documents.numel() * self.wrong_ids.shape[1]


class Sampler:
    """Draws windows and wrong words.

    The host waits for the device a few times for each shard, to learn the sizes of its batches. A batch
    is then a set of slices, so that no step has to.
    """

    def __init__(self, corpus: Corpus, settings: Settings, device: torch.device) -> None:
        self.settings, self.device = settings, device
        shares = np.maximum(corpus.counts, 1) / corpus.counts.sum()
        odds = corpus.counts ** (0.75 if settings.negatives is Negatives.FREQUENCY else 0.0)
        self.idf = torch.tensor(corpus.idf, dtype=torch.float32, device=device)
        self.keep = torch.tensor(np.sqrt(settings.subsampling / shares), dtype=torch.float32, device=device)
        self.cumulative_odds = torch.tensor(np.cumsum(odds), device=device)

    def batches(self, shard: Shard, steps: int, round_number: int) -> list[Batch]:
        """Deal the documents evenly into `steps` batches, which may be empty. Draws follow the round."""
        [seed] = np.random.SeedSequence([self.settings.seed, round_number]).generate_state(1, np.uint64)
        random = torch.Generator(self.device).manual_seed(int(seed))
        ids, documents, places = self._shuffled(shard, random)
        idf = self.idf[ids]
        weights = idf / idf.new_zeros(len(shard.lengths)).index_add_(0, documents, idf)[documents]

        document_bounds = self._range(steps + 1) * len(shard.lengths) // max(steps, 1)
        token_bounds = torch.searchsorted(documents, document_bounds)
        token_steps, _ = _spread(token_bounds.diff(), len(ids))
        documents = documents - document_bounds[token_steps]

        kept = torch.rand(len(ids), generator=random, device=self.device) < self.keep[ids]
        ends = torch.nonzero(kept & (places >= self.settings.window - 1)).ravel()
        ends, groups = self._grouped(ends, token_steps[ends], token_bounds, random)
        windows = ids[ends[:, :, None] + self._range(self.settings.window) - (self.settings.window - 1)]

        tokens = token_bounds.diff().tolist()
        parts = (
            [last - first for first, last in pairwise(document_bounds.tolist())],
            *(values.split(tokens) for values in (ids, documents, weights)),
            *(values.split(groups) for values in (windows, documents[ends], self._wrong(len(ends), random))),
        )
        return [Batch(*fields) for fields in zip(*parts, strict=True)]

    def _shuffled(self, shard: Shard, random: torch.Generator) -> tuple[Tensor, Tensor, Tensor]:
        """The ids with the documents in a random order, each token's document, and its place in that."""
        ids, lengths = (
            torch.from_numpy(array).to(self.device).long() for array in (shard.ids, shard.lengths)
        )
        order = torch.randperm(len(lengths), generator=random, device=self.device)
        documents, places = _spread(lengths[order], len(ids))
        starts = (lengths.cumsum(0) - lengths)[order]
        return ids[starts[documents] + places], documents, places

    def _grouped(
        self, ends: Tensor, steps: Tensor, token_bounds: Tensor, random: torch.Generator
    ) -> tuple[Tensor, list[int]]:
        """Each step's windows in random groups, the last filled by starting over; and how many groups."""
        bounds = torch.searchsorted(ends, token_bounds)
        counts = bounds.diff()
        ends = ends[torch.argsort(steps + self._uniform((len(ends),), random), stable=True)]
        groups = (counts + WINDOWS_PER_GROUP - 1) // WINDOWS_PER_GROUP
        sizes: list[int] = groups.tolist()
        steps, places = _spread(groups * WINDOWS_PER_GROUP, sum(sizes) * WINDOWS_PER_GROUP)
        return ends[bounds[steps] + places % counts[steps]].view(sum(sizes), WINDOWS_PER_GROUP), sizes

    def _wrong(self, groups: int, random: torch.Generator) -> Tensor:
        draws = self._uniform((groups, self.settings.negatives_per_window), random)
        return torch.searchsorted(self.cumulative_odds[:-1], draws * self.cumulative_odds[-1], right=True)

    def _uniform(self, shape: tuple[int, ...], random: torch.Generator) -> Tensor:
        # Single precision is too coarse for the odds of a rare word.
        return torch.rand(shape, generator=random, dtype=torch.float64, device=self.device)

    def _range(self, size: int) -> Tensor:
        return torch.arange(size, device=self.device)


def _spread(sizes: Tensor, total: int) -> tuple[Tensor, Tensor]:
    """For runs of these sizes laid end to end: the run of each element, and its place in that."""
    runs = torch.repeat_interleave(sizes, output_size=total)
    return runs, torch.arange(total, device=sizes.device) - (sizes.cumsum(0) - sizes)[runs]

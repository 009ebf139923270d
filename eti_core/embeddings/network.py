"""The language model of Zhou et al. (2014), equations 5 to 9, after Huang et al. (2012)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from eti_core.embeddings.settings import Settings


@dataclass(frozen=True)
class Batch:
    """Whole documents, and the windows of them to learn from.

    The windows of a group are ranked against the same wrong words.
    """

    ids: Tensor  # (tokens,) the documents, end to end
    documents: Tensor  # (tokens,) the document of each token, counting from 0
    weights: Tensor  # (tokens,) each token's share of its document's idf
    last_tokens: Tensor  # (groups, windows) where in `ids` each window ends
    wrong_ids: Tensor  # (groups, negatives)


class Network(nn.Module):
    """The sum of a local and a global score, each from one layer of tanh units.

    Each layer's matrix is cut in two, the columns for the context and those for the last word, so
    that a context is multiplied once for all words that are tried in it. There is no output bias,
    because it cancels in the loss.
    """

    def __init__(self, words: int, settings: Settings, generator: torch.Generator) -> None:
        super().__init__()
        size, hidden = settings.dimensions, settings.hidden_units
        self.window = settings.window

        def normal(*shape: int, deviation: float) -> nn.Parameter:
            return nn.Parameter(deviation * torch.randn(shape, generator=generator))

        self.vectors = normal(words, size, deviation=0.1)
        self.from_context = normal((self.window - 1) * size, hidden, deviation=size**-0.5)
        self.from_document = normal(size, hidden, deviation=size**-0.5)
        # The local units come first, and then the global ones.
        self.from_word = normal(size, 2 * hidden, deviation=size**-0.5)
        self.bias = normal(2 * hidden, deviation=0.5)
        self.output = normal(2 * hidden, deviation=hidden**-0.5)

    def forward(self, batch: Batch) -> Tensor:
        """The ranking loss, as a mean over the pairs of a window and a wrong word."""
        tokens, wrong = self.vectors.index_select(0, torch.cat([batch.ids, batch.wrong_ids.ravel()])).split(
            [len(batch.ids), batch.wrong_ids.numel()]
        )
        last = batch.last_tokens.ravel()
        positions = last[:, None] + torch.arange(1 - self.window, 1, device=last.device)
        windows = tokens.index_select(0, positions.ravel()).view(len(last), -1)
        before, right = windows.split([len(self.from_context), len(self.from_word)], dim=1)

        documents = tokens.new_zeros(int(batch.documents[-1]) + 1, tokens.shape[1])
        documents = documents.index_add(0, batch.documents, batch.weights[:, None] * tokens)
        topics = (documents @ self.from_document).index_select(0, batch.documents[last])
        contexts = torch.cat([before @ self.from_context, topics], dim=1) + self.bias

        groups, size = batch.last_tokens.shape
        right_scores = self._score(contexts + right @ self.from_word).view(groups, size, 1)
        wrong = (wrong @ self.from_word).view(groups, 1, -1, len(self.bias))
        wrong_scores = self._score(contexts.view(groups, size, 1, -1) + wrong)
        really_wrong = batch.ids[batch.last_tokens][:, :, None] != batch.wrong_ids[:, None, :]
        return (torch.relu(1 - right_scores + wrong_scores) * really_wrong).mean()

    def _score(self, hidden: Tensor) -> Tensor:
        return hidden.tanh_() @ self.output

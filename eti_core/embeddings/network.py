"""The language model of Zhou et al. (2014), equations 5 to 9, after Huang et al. (2012)."""

import torch
from torch import Tensor, nn

from eti_core.embeddings.batches import Batch
from eti_core.embeddings.settings import Settings


class Network(nn.Module):
    """The sum of a local and a global score, each from one layer of tanh units.

    Each layer's matrix is cut in two, the columns for the context and those for the last word, so
    that a context is multiplied once for all words that are tried in it. There is no output bias,
    because it cancels in the loss.
    """

    def __init__(self, words: int, settings: Settings, generator: torch.Generator) -> None:
        super().__init__()
        size, hidden = settings.dimensions, settings.hidden_units

        def normal(*shape: int, deviation: float) -> nn.Parameter:
            return nn.Parameter(deviation * torch.randn(shape, generator=generator))

        self.vectors = normal(words, size, deviation=0.1)
        self.from_context = normal((settings.window - 1) * size, hidden, deviation=size**-0.5)
        self.from_document = normal(size, hidden, deviation=size**-0.5)
        # The local units come first, and then the global ones.
        self.from_word = normal(size, 2 * hidden, deviation=size**-0.5)
        self.bias = normal(2 * hidden, deviation=0.5)
        self.output = normal(2 * hidden, deviation=hidden**-0.5)

    def forward(self, batch: Batch) -> Tensor:
        """The ranking loss, as a sum over the pairs of a window and a wrong word."""
        (groups, size), units = batch.window_documents.shape, len(self.bias)
        before_ids, right_ids = batch.windows[:, :, :-1], batch.windows[:, :, -1]
        # One look-up, because the gradient of each is as large as the table.
        wanted = [batch.ids, before_ids.ravel(), right_ids.ravel(), batch.wrong_ids.ravel()]
        rows = self.vectors.index_select(0, torch.cat(wanted))
        tokens, before, right, wrong = rows.split([len(ids) for ids in wanted])

        # tanh(x) = 2 sigmoid(2x) - 1, which is three times as fast on a CPU. The 1 cancels in the loss.
        from_context, from_document, from_word, bias, output = (
            2 * weights
            for weights in (self.from_context, self.from_document, self.from_word, self.bias, self.output)
        )
        documents = tokens.new_zeros(batch.documents, tokens.shape[1])
        documents = documents.index_add(0, batch.token_documents, batch.weights[:, None] * tokens)
        # Under mixed precision, what is summed by index, here or in the gradient, stays in single precision.
        topics = (documents @ from_document).to(rows.dtype).index_select(0, batch.window_documents.ravel())
        local = before.view(groups * size, len(from_context)) @ from_context
        contexts = (torch.cat([local.to(rows.dtype), topics], dim=1) + bias).to(local.dtype)
        contexts = contexts.view(groups, size, 1, units)

        def hidden(words: Tensor, *shape: int) -> Tensor:
            return (contexts + (words @ from_word).view(groups, *shape, units)).sigmoid_()

        with_right, with_wrong = hidden(right, size, 1), hidden(wrong, 1, batch.wrong_ids.shape[1])
        if contexts.dtype == torch.bfloat16:
            # The two scores' gradients nearly cancel, and rounding each would leave little but the error.
            margins = ((with_right - with_wrong) @ output).to(rows.dtype)
        else:
            margins = with_right @ output - with_wrong @ output
        really_wrong = right_ids[:, :, None] != batch.wrong_ids[:, None, :]
        return (torch.relu(1 - margins) * really_wrong).sum()

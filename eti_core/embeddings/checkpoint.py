"""The state of an unfinished run, as plain arrays."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from eti_core.embeddings.npz import read_npz
from eti_core.errors import EtiError

_ADAM = ("step", "exp_avg", "exp_avg_sq")


@dataclass(frozen=True)
class Checkpoint:
    arrays: dict[str, NDArray]

    @classmethod
    def of(cls, rounds_done: int, network: torch.nn.Module, optimizer: torch.optim.Adam) -> Self:
        tensors: dict[str, torch.Tensor] = {}
        for name, weights in network.named_parameters():
            tensors[name] = weights
            tensors |= {f"{name}.{key}": value for key, value in optimizer.state.get(weights, {}).items()}
        # Last, so that it is missed if a damaged list of the file's arrays ends early.
        tensors["rounds_done"] = torch.tensor(rounds_done)
        return cls({name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()})

    @classmethod
    def read(cls, path: Path) -> Self:
        with suppress(ValueError):
            if "rounds_done" in (arrays := read_npz(path)):
                return cls(arrays)
        raise EtiError(f"{path} is damaged: delete it to train from the start")

    def write(self, path: Path) -> None:
        """The last checkpoint stays until this one is whole and on disk."""
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".draft")
        with draft.open("wb") as file:
            np.savez(file, **self.arrays)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)

    def restore(self, network: torch.nn.Module, optimizer: torch.optim.Adam) -> int:
        """Return the number of rounds done."""
        tensors = {name: torch.tensor(array) for name, array in self.arrays.items()}
        names = [name for name, _ in network.named_parameters()]
        network.load_state_dict({name: tensors[name] for name in names})
        # Adam has no state before its first step.
        state = {
            number: {key: tensors[f"{name}.{key}"] for key in _ADAM}
            for number, name in enumerate(names)
            if f"{name}.step" in tensors
        }
        optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
        return int(tensors["rounds_done"])

"""What the training commands share with the torch job, which has only the standard library for this."""

from importlib.util import find_spec

from eti_core.bundle import Bundle
from eti_core.errors import EtiError


def require_torch(model: str) -> None:
    if not find_spec("torch"):
        raise EtiError(f'training {model} needs PyTorch: in ETI\'s folder, run pip install ".[train]"')


def report_trained(bundle: Bundle, name: str) -> None:
    print(f"Saved the {name} model in {bundle.path}.")
    if stale := bundle.stale():
        print(f"Now stale, and to be trained again: {', '.join(stale)}.")

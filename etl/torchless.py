"""spaCy imports torch wherever it is installed, which costs a process seconds and hundreds of MB."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

TORCH_PLUGINS = ("spacy_transformers", "spacy_curated_transformers")


@contextmanager
def without_torch() -> Iterator[None]:
    """If spaCy is first imported in here, it can never use torch. So this is only for ETI's own processes."""
    if "torch" in sys.modules or "spacy" in sys.modules or any(map(find_spec, TORCH_PLUGINS)):
        yield
        return
    sys.modules["torch"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        del sys.modules["torch"]

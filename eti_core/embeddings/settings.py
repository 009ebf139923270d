"""How the embeddings are trained."""

from dataclasses import dataclass
from enum import StrEnum

from eti_core.errors import EtiError

VOCABULARY_SIZE = 30_000
CHECKPOINT_SECONDS = 60


class Negatives(StrEnum):
    """How the wrong words are drawn: all alike, as in the paper, or in proportion to count^0.75."""

    UNIFORM = "uniform"
    FREQUENCY = "frequency"


@dataclass(frozen=True)
class Settings:
    dimensions: int = 50
    hidden_units: int = 100
    window: int = 5
    negatives: Negatives = Negatives.FREQUENCY
    negatives_per_window: int = 4
    # A window whose last word has a share s of all tokens is used with probability sqrt(subsampling / s).
    subsampling: float = 3e-5
    epochs: int = 10
    # At most, and for each process.
    documents_per_step: int = 16
    learning_rate: float = 0.01
    seed: int = 0

    def __post_init__(self) -> None:
        if not 0 < self.learning_rate <= 1:
            raise EtiError(f"the learning rate must be above 0 and at most 1, and not {self.learning_rate}")

"""Finding the connectives in parsed sentences."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from eti_core.bundle import Bundle
from eti_core.connectives.crf import Crf
from eti_core.connectives.features import FEATURE_VERSION, feature_keys
from eti_core.connectives.likelihood import Examples, Settings, fit_crf
from eti_core.corpora.pipe import Connective
from eti_core.corpora.sources import Source
from eti_core.errors import EtiError
from eti_core.parses import Indices, Parses

MODEL = "connectives"
WEIGHTS_FILE = "crf.safetensors"
LABELS = ("O", "B", "I")
OUTSIDE, BEGIN, INSIDE = range(len(LABELS))
# A token this likely is part of a connective. At one half, recall falls far below precision.
THRESHOLD = 0.3


@dataclass(frozen=True)
class ConnectiveModel:
    crf: Crf

    @classmethod
    def fit(cls, parses: Parses, gold: Sequence[Collection[Connective]], settings: Settings) -> Self:
        """`gold[pmid]` holds the connectives of each document of `parses`."""
        labels = _gold_labels(parses, gold)
        if not labels.any():
            raise EtiError("the training articles mark no explicit connective")
        return cls(fit_crf([Examples(feature_keys(parses), labels, parses.sentence_rows)], len(LABELS), settings))

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        return cls(Crf.load(bundle.folder(MODEL, FEATURE_VERSION) / WEIGHTS_FILE))

    def save(self, bundle: Bundle, training_data: Sequence[Source], settings: Settings) -> Bundle:
        return bundle.with_model(
            MODEL,
            lambda folder: self.crf.save(folder / WEIGHTS_FILE),
            feature_version=FEATURE_VERSION,
            depends_on=["parser"],
            labels=LABELS,
            training_data=training_data,
            details={"features": len(self.crf.keys), "settings": asdict(settings)},
        )

    def predict(self, parses: Parses) -> pa.Table:
        """The rows of the `connectives` table, without senses and arguments."""
        marginals = self.crf.marginals(self.crf.scores(feature_keys(parses)), parses.sentence_bounds)
        first, end, confidence = decode(marginals, parses.neighbours(-1))
        offsets = parses.starts[first].astype(np.int32), parses.ends[end - 1].astype(np.int32)
        parts = pa.StructArray.from_arrays(offsets, ["start_char", "end_char"])
        spans = pa.ListArray.from_arrays(np.arange(len(parts) + 1, dtype=np.int32), parts)
        return parses.mentions("connective_id", first, end, spans=spans, confidence=pa.array(confidence))


def decode(marginals: NDArray, previous: Indices) -> tuple[Indices, Indices, NDArray[np.float32]]:
    """The first token and end token of each connective, and the probability of its least likely token."""
    probability = 1 - marginals[:, OUTSIDE]
    chosen = probability >= THRESHOLD
    continues = chosen & (previous >= 0) & chosen[previous] & (marginals[:, INSIDE] > marginals[:, BEGIN])
    first = np.flatnonzero(chosen & ~continues)
    end = np.flatnonzero(chosen & ~np.roll(continues, -1)) + 1
    return first, end, np.minimum.reduceat(np.where(chosen, probability, 1), first).astype(np.float32)


def _gold_labels(parses: Parses, gold: Sequence[Collection[Connective]]) -> Indices:
    """Each part of a discontinuous connective is labelled as a connective of its own."""
    parts = [(pmid, *part) for pmid in np.unique(parses.pmids) for spans in gold[pmid] for part in spans]
    labels = np.full(len(parses.pmids), OUTSIDE)
    for first, end in zip(*parses.locate(*np.reshape(sorted(parts), (-1, 3)).T), strict=True):
        labels[first:end] = INSIDE
        labels[first] = BEGIN
    return labels

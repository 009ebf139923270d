"""The whole extract stage: every model that reads stored parses."""

from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from eti_core.bundle import Bundle
from eti_core.connectives.model import ConnectiveModel
from eti_core.parses import Parses
from eti_core.triggers.model import TriggerModel


@dataclass(frozen=True)
class Extractor:
    triggers: TriggerModel
    connectives: ConnectiveModel

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        return cls(TriggerModel.load(bundle), ConnectiveModel.load(bundle))

    def extract(self, parses: Parses) -> dict[str, pa.Table]:
        """The rows of each table, by its name in the warehouse."""
        return {"triggers": self.triggers.predict(parses), "connectives": self.connectives.predict(parses)}

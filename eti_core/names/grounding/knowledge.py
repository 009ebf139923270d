"""All that grounding has learned about names, and its files."""

import gzip
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from eti_core.names.grounding.lexicon import Lexicon
from eti_core.names.grounding.nearby import NearIndex, Substitutes
from eti_core.names.grounding.usage import Usage

_TABLES, _BAGS = "names.json.gz", "phrases.npz"


@dataclass(frozen=True)
class Knowledge:
    """The dictionaries are by type."""

    lexicons: dict[str, Lexicon]
    indexes: dict[str, NearIndex]
    substitutes: dict[str, Substitutes]
    usage: Usage

    @classmethod
    def load(cls, folder: Path) -> Self:
        tables = json.loads(gzip.decompress((folder / _TABLES).read_bytes()))
        with np.load(folder / _BAGS) as bags:
            # As lists, these would be walked at every full garbage collection.
            indexes = {
                type: NearIndex(tuple(index["words"]), bags[type], tuple(map(sys.intern, index["ids"])))
                for type, index in tables["indexes"].items()
            }
        lexicons = {type: Lexicon(**fields) for type, fields in tables["lexicons"].items()}
        return cls(lexicons, indexes, tables["substitutes"], Usage(**tables["usage"]))

    def save(self, folder: Path) -> None:
        tables = {
            "lexicons": {type: vars(lexicon) for type, lexicon in self.lexicons.items()},
            "indexes": {
                type: {"words": index.words, "ids": index.ids} for type, index in self.indexes.items()
            },
            "substitutes": self.substitutes,
            "usage": vars(self.usage),
        }
        (folder / _TABLES).write_bytes(gzip.compress(json.dumps(tables).encode(), mtime=0))
        np.savez_compressed(folder / _BAGS, **{type: index.bags for type, index in self.indexes.items()})

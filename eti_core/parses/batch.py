"""Whole documents on their way through the layers."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import pyarrow as pa

from eti_core.documents import Document
from eti_core.parses import Parses
from eti_core.tables import ENTITIES, SENTENCES, Table


class Batch:
    """`documents` are sorted by `pmid`. `batch[table]` has their rows, stored or just made."""

    def __init__(self, documents: Sequence[Document], rows: Mapping[Table, pa.Table] | None = None) -> None:
        self.documents, self._rows = documents, dict(rows or {})

    def __getitem__(self, table: Table) -> pa.Table:
        return self._rows[table]

    def __setitem__(self, table: Table, rows: pa.Table) -> None:
        self._rows[table] = rows
        if table == SENTENCES:
            vars(self).pop("parses", None)
        elif table == ENTITIES and "parses" in vars(self):
            self.parses = self.parses.beside(rows)

    @cached_property
    def parses(self) -> Parses:
        """Layers share it, and so decode its columns once."""
        return Parses(self[SENTENCES], self._rows.get(ENTITIES, ENTITIES.empty))

"""The second half of ingest: a block takes in its records a stretch at a time, and never holds them all."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow as pa

from eti_core.tables import DOCUMENTS, SENTENCES
from etl.files import parquet
from etl.stages.arrivals import MOST_SUPERSEDED_BYTES, too_many_versions
from etl.stages.read import ROW_GROUP_BYTES
from etl.stages.texts import TEXT_COLUMNS, relabel, sections_of
from etl.stages.versions import Outcome, apply_records
from etl.warehouse.edits import BlockEdit, BlockEditor
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.unsealed import check_unsealed


class Intake:
    def __init__(self, warehouse: Warehouse, block: int) -> None:
        self._warehouse, self._block = warehouse, block
        self._ledger = warehouse.ledger(block)
        # One that an earlier release let grow past the limit may grow by as much again.
        held = self._ledger["document"].nbytes
        self._room = MOST_SUPERSEDED_BYTES + (held if held > MOST_SUPERSEDED_BYTES else 0)
        self._relabelled: list[int] = []
        self.changes: dict[int, str] = {}

    def apply(self, records: parquet.Rows, folder: str) -> BlockEdit:
        editor = BlockEditor(self._warehouse, self._block, folder)
        # Relabelled documents wait in a file, since they may be the whole block.
        path = f"{folder}/relabelled-{self._block}.parquet"
        with parquet.Writer(self._warehouse.storage, path, ROW_GROUP_BYTES) as aside:
            outcomes = (outcome for table in records if (outcome := self._take_in(table, aside)).changes)
            if first := next(outcomes, None):  # Otherwise the file stays as it is.
                check_unsealed(self._warehouse, DOCUMENTS, self._block)
                editor.rewrite(DOCUMENTS, self._documents(chain([first], outcomes)))
            relabelled = aside.finish()
        if relabelled:
            pmids = np.array(self._relabelled, np.int64)
            editor.replace(SENTENCES, pmids, self._sentences(pmids, relabelled.path))
        return editor.finish(self._ledger)

    def _take_in(self, records: pa.Table, aside: parquet.Writer) -> Outcome:
        outcome = apply_records(self._ledger, records, self._stored, self._warehouse.manifest.revision)
        if outcome.ledger["document"].nbytes > self._room:
            raise too_many_versions(records)
        self._ledger = outcome.ledger
        self.changes |= outcome.changes
        if len(outcome.relabelled):
            self._relabelled += outcome.relabelled.tolist()
            aside.add(parquet.only(outcome.documents, outcome.relabelled).select(TEXT_COLUMNS))
        return outcome

    def _sentences(self, pmids: parquet.Pmids, relabelled: str) -> Iterator[pa.Table]:
        old = parquet.Cursor(self._warehouse.scan(SENTENCES, self._block, pmids))
        for documents in parquet.scan(self._warehouse.storage, relabelled):
            yield from relabel(old.until(parquet.pmids_of(documents)[-1] + 1), sections_of(documents))

    def _documents(self, outcomes: Iterable[Outcome]) -> Iterator[pa.Table]:
        old = parquet.Cursor(self._warehouse.scan(DOCUMENTS, self._block))
        for outcome in outcomes:
            changed = np.array(list(outcome.changes), np.int64)
            yield from parquet.merge(
                parquet.without(old.until(changed[-1] + 1), changed), [outcome.documents]
            )
        yield from old.until(parquet.PMID_END)

    def _stored(self, pmids: parquet.Pmids) -> pa.Table:
        return parquet.gather(self._warehouse.scan(DOCUMENTS, self._block, pmids), DOCUMENTS.schema)

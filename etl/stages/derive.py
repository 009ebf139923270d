"""Running a stage's layers: make rows for the citations that lack them, then merge those into the blocks.

New rows wait under staging between the two jobs. Unlike a shuffle's, they outlive a lost executor.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import compress

import numpy as np
import pyarrow as pa

from eti_core.documents import CHARS_PER_BATCH
from eti_core.layers import EXTRACT, PARSE, Layer
from eti_core.learning.arrays import Mask
from eti_core.parses.batch import Batch
from eti_core.pipeline import run_layers
from eti_core.tables import DOCUMENTS, Table
from etl.files import parquet
from etl.spark.tasks import Cluster, share_blocks
from etl.stages.shares import Slice, share_text
from etl.stages.texts import TEXT_COLUMNS, as_documents
from etl.warehouse import layout
from etl.warehouse.backlog import ready, tallies_of, totals
from etl.warehouse.edits import BlockEdit, BlockEditor
from etl.warehouse.ledger import NOTHING, OUTDATED, made_by, restamp
from etl.warehouse.manifest import Manifest, Models
from etl.warehouse.models import load_once
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction

ROW_GROUP_BYTES = 4 << 20
WORDS = {PARSE: ("Parsing", "parsed"), EXTRACT: ("Extracting from", "extracted")}
"""For the progress bar and the run's counts. A job without its stage's first layer counts by layer too,
and never as parsing."""


@dataclass(frozen=True)
class Piece:
    """One task's new rows."""

    blocks: range
    files: dict[str, str]


@dataclass(frozen=True)
class Job:
    """Some of a stage's layers, for the citations that are ready for just those."""

    stage: Sequence[Layer]
    layers: Sequence[Layer]
    models: Models | None
    blocks: Collection[int] | None = None

    def select(self, entries: pa.Table) -> Mask:
        if not (self.layers and self.models):
            return np.zeros(len(entries), bool)
        due = [ready(layer, self.models, entries) == (layer in self.layers) for layer in self.stage]
        return np.all(due, axis=0)

    def changes(self, entries: pa.Table) -> Mask:
        outdated = [made_by(entries, layer.name, OUTDATED) for layer in self.stage]
        return np.any([self.select(entries), *outdated], axis=0)


def derive(
    cluster: Cluster, transaction: Transaction, stage: Sequence[Layer], blocks: Collection[int] | None = None
) -> None:
    """Bring a stage's layers up to date with the warehouse's models, in some blocks or in all."""
    manifest = transaction.manifest
    while (job := _next_job(manifest, stage, blocks)).layers:
        citations = sum(totals(manifest, job.select, "entries", blocks).values())
        doing, done = WORDS[stage[0].stage]
        is_whole = stage[0] in job.layers
        names = [] if is_whole else [layer.name for layer in job.layers]
        for count in [*names, done] if is_whole or stage[0].stage == EXTRACT else names:
            transaction.counts[count] += citations
        label = f"{doing if is_whole else 'Annotating'} {citations:,} citations"
        sizes = totals(manifest, job.select, "text_size", blocks)
        compute = partial(_compute, transaction.warehouse.within(sizes), job)
        pieces = cluster.run(label, compute, share_text(sizes, cluster.cores))
        _merge(cluster, transaction, job, pieces)
    drop_outdated(cluster, transaction, stage)


def drop_outdated(cluster: Cluster, transaction: Transaction, stage: Sequence[Layer]) -> None:
    """Leave no row behind that was made from an earlier text, or from rows that have been replaced."""
    _merge(cluster, transaction, Job(stage, (), transaction.manifest.models), [])


def _next_job(manifest: Manifest, stage: Sequence[Layer], blocks: Collection[int] | None) -> Job:
    """Mostly, one job is all: every citation that needs any of the layers needs the same ones."""
    assert manifest.models
    tallies = tallies_of(manifest, blocks)
    due = np.column_stack([ready(layer, manifest.models, tallies) for layer in stage]).tolist()
    return Job(stage, list(compress(stage, max(due, default=[]))), manifest.models, blocks)


def _compute(warehouse: Warehouse, job: Job, slices: Sequence[Slice]) -> Piece:
    assert job.models
    folder, steps = layout.new_staging_folder(), load_once(warehouse, job.layers)
    with ExitStack() as stack:
        writers = {}
        for table in (table for layer in job.layers for table in layer.writes):
            if table.name in job.models.columns:
                writer = parquet.Writer(warehouse.storage, f"{folder}/{table.name}", ROW_GROUP_BYTES)
                writers[table] = stack.enter_context(writer)
        for batch in _batches(warehouse, job, slices):
            made = run_layers(steps, batch)
            for table, writer in writers.items():
                # What was declared after the bundle was adopted waits, so that no column is half filled.
                later = set(table.schema.names) - set(job.models.columns[table.name])
                rows = made[table].select([name for name in made[table].column_names if name not in later])
                writer.add(table.conform(rows).sort_by("pmid"))
        files = {table.name: file.path for table, writer in writers.items() if (file := writer.finish())}
    return Piece(range(slices[0].block, slices[-1].block + 1), files)


def _batches(warehouse: Warehouse, job: Job, slices: Sequence[Slice]) -> Iterator[Batch]:
    """Whole citations, in full batches even if each block has only a few."""
    wanted = {part.block: part.entries(warehouse.ledger(part.block), job.select) for part in slices}

    def rows_of(table: Table) -> Iterator[pa.Table]:
        for block, entries in wanted.items():
            columns = TEXT_COLUMNS if table == DOCUMENTS else None
            yield from warehouse.scan(table, block, parquet.pmids_of(entries), columns)

    made = {table for layer in job.layers for table in layer.writes}
    cursors = {t: parquet.Cursor(rows_of(t)) for layer in job.layers for t in layer.reads if t not in made}
    texts = pa.concat_tables(wanted.values())
    for end in parquet.stretch_ends(parquet.pmids_of(texts), texts["text_size"].to_numpy(), CHARS_PER_BATCH):
        rows = {table: parquet.gather(cursor.until(end), table.schema) for table, cursor in cursors.items()}
        yield Batch(as_documents(rows.pop(DOCUMENTS, DOCUMENTS.empty)), rows)


def _merge(cluster: Cluster, transaction: Transaction, job: Job, pieces: Sequence[Piece]) -> None:
    manifest = transaction.manifest
    if changing := totals(manifest, job.changes, "entries", job.blocks):
        tasks = share_blocks({block: manifest.entries(block) for block in changing}, cluster.cores)
        merge = partial(_merge_blocks, transaction.warehouse.within(changing), job, pieces)
        for edits in cluster.run(f"Writing {(job.layers or job.stage)[0].writes[0].name}", merge, tasks):
            transaction.edit(edits)


def _merge_blocks(
    warehouse: Warehouse, job: Job, pieces: Sequence[Piece], blocks: Sequence[int]
) -> list[BlockEdit]:
    manifest, folder = warehouse.manifest, layout.new_staging_folder()
    assert job.models

    def new_rows(table: Table) -> Iterator[pa.Table]:
        for piece in pieces:
            if table.name in piece.files and piece.blocks[0] <= blocks[-1] and blocks[0] <= piece.blocks[-1]:
                pmids = manifest.pmids(blocks[0], blocks[-1])
                yield from parquet.scan(warehouse.storage, piece.files[table.name], pmids)

    cursors = {table: parquet.Cursor(new_rows(table)) for layer in job.stage for table in layer.writes}
    edits = []
    for block in blocks:
        ledger, editor = warehouse.ledger(block), BlockEditor(warehouse, block, folder)
        selected, end = job.select(ledger), manifest.pmids(block).stop
        for layer in job.stage:
            made, identity = selected & (layer in job.layers), job.models.layers.get(layer.name, NOTHING)
            stale = (made & ~made_by(ledger, layer.name, NOTHING)) | made_by(ledger, layer.name, OUTDATED)
            for table in layer.writes:
                editor.replace(table, parquet.pmids_of(ledger)[stale], cursors[table].until(end))
            ledger = restamp(ledger, layer.name, made, identity, manifest.revision)
        edits.append(editor.finish(ledger))
    return edits

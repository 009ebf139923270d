"""Ingest: input files in, `documents`, `changes`, `rejects` and the ledger out."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from eti_core.errors import EtiError
from eti_core.tables import CHANGES, REJECTS
from etl.files import parquet
from etl.readers.inputs import Source
from etl.spark.tasks import Cluster, share_blocks
from etl.stages.arrivals import staged_records
from etl.stages.intake import Intake
from etl.stages.read import Delivery, Reading, read_input
from etl.warehouse import block_sizes, layout
from etl.warehouse.edits import BlockEdit
from etl.warehouse.manifest import Input, Manifest
from etl.warehouse.ranks import NlmFile, rank_of
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction

FindRecords = Callable[[Warehouse, Sequence[int]], parquet.Rows]
"""Gives a task the records for its blocks, in order of PMID. Those of one citation come in one table."""


class Reissued(EtiError):
    """One of NLM's files has changed since it was applied."""


def ingest(
    cluster: Cluster, transaction: Transaction, sources: Sequence[Source], more_follow: bool = False
) -> EtiError | None:
    """Apply the sources in order. If one cannot be, those before it stand, and its error is returned."""
    manifest = transaction.manifest
    deliveries, problem = _deliver(transaction, sources)
    if not deliveries:
        return problem

    readings = []
    for delivery, reading in zip(deliveries, read_all(cluster, transaction, deliveries), strict=True):
        if isinstance(reading, EtiError):
            problem = reading
            break
        enter(transaction, delivery.input, reading, len(manifest.inputs))
        readings.append(reading)

    if arriving := sum((reading.spread for reading in readings), Counter[int]()):
        if manifest.block_size is None:
            manifest.block_size, arriving = block_sizes.choose(arriving, more_follow)
        block_sizes.check_room(manifest, arriving)
        files = [reading.records.path for reading in readings if reading.records]
        apply(cluster, transaction, arriving, partial(staged_records, files))
    return problem


def read_all(
    cluster: Cluster, transaction: Transaction, deliveries: Sequence[Delivery]
) -> list[Reading | EtiError]:
    read = partial(read_input, transaction.storage, _grain(transaction.manifest))
    return cluster.run("Reading inputs", read, deliveries) if deliveries else []


def _grain(manifest: Manifest) -> int:
    return manifest.block_size or block_sizes.STANDARD


def _deliver(transaction: Transaction, sources: Sequence[Source]) -> tuple[list[Delivery], EtiError | None]:
    """Copy the sources that are new under staging, as far as the first that fails."""
    known = list(transaction.manifest.inputs)
    deliveries: list[Delivery] = []
    for source in sources:
        try:
            if is_applied(source, known):
                continue
            path = transaction.draft()
            md5 = source.deliver(transaction.storage, path)
        except EtiError as error:
            return deliveries, error
        rank = rank_of(source.name, (earlier.rank for earlier in known))
        known.append(as_input(source, md5, rank, transaction.run_id))
        deliveries.append(Delivery(known[-1], path))
    return deliveries, None


def as_input(source: Source, md5: str, rank: int, run_id: int) -> Input:
    return Input(
        name=source.name, md5=md5, rank=rank, baseline=source.baseline, run_id=run_id, origin=source.origin
    )


def is_applied(source: Source, known: Sequence[Input]) -> bool:
    """Whether this very file has been applied. One of NLM's that has changed since is refused."""
    nlm_file = NlmFile.named(source.name)
    checksums = [i.md5 for i in known if i.name == source.name and (nlm_file or not i.given_up)]
    if not checksums:
        # Gzipped or not, it is the same one of NLM's files, though the checksums cannot show it.
        return nlm_file is not None and any(i.rank == nlm_file.rank for i in known)
    md5 = source.md5()
    if nlm_file and md5 not in checksums:
        raise Reissued(
            f"{source.name} was applied with MD5 {checksums[0]}, and now has {md5}. If NLM has issued it "
            f"again, apply that with `--reissued {source.name}`. Otherwise, put the original back."
        )
    return md5 in checksums


def enter(transaction: Transaction, applied: Input, reading: Reading, place: int) -> None:
    """Put an input at the end of the manifest's list, or in the `place` of an earlier issue."""
    manifest, blocks, grain = transaction.manifest, sorted(reading.spread), _grain(transaction.manifest)
    pmids = (blocks[0] * grain, (blocks[-1] + 1) * grain) if blocks else (0, 0)
    manifest.inputs[place : place + 1] = [applied.model_copy(update={"pmids": pmids})]
    log_rejects(transaction, reading, place)
    rejected = reading.rejects.rows if reading.rejects else 0
    transaction.counts.update(inputs=1, records=reading.spread.total() + rejected, rejected=rejected)


def log_rejects(transaction: Transaction, reading: Reading, place: int) -> None:
    path = layout.rejects_file(place + 1)
    if reading.rejects:
        transaction.log(REJECTS, path, reading.rejects)
    elif path in transaction.warehouse.files(REJECTS):
        transaction.log(REJECTS, path, transaction.write(REJECTS, path))


@dataclass(frozen=True)
class Applied:
    edits: list[BlockEdit]
    changes: parquet.Written | None
    counts: Counter[str]


def apply(cluster: Cluster, transaction: Transaction, arriving: Mapping[int, int], find: FindRecords) -> None:
    """Apply records to the blocks in which some are `arriving`, and log what that changes."""
    manifest, storage = transaction.manifest, transaction.storage
    results = apply_unlogged(cluster, transaction, arriving, find)
    for result in results:
        transaction.counts.update(result.counts)
    changes = (
        rows for result in results if result.changes for rows in parquet.scan(storage, result.changes.path)
    )
    path = layout.changes_file(transaction.run_id, manifest.revision)
    transaction.log(CHANGES, path, parquet.write(storage, transaction.draft(), changes))


def apply_unlogged(
    cluster: Cluster, transaction: Transaction, arriving: Mapping[int, int], find: FindRecords
) -> list[Applied]:
    weights = {block: records + transaction.manifest.entries(block) for block, records in arriving.items()}
    task = partial(
        _apply_to_blocks, transaction.warehouse.within(arriving), find, transaction.run_id, datetime.now(UTC)
    )
    results = cluster.run("Writing documents", task, share_blocks(weights, cluster.cores))
    for result in results:
        transaction.edit(result.edits)
    return results


def _apply_to_blocks(
    warehouse: Warehouse, find: FindRecords, run_id: int, now: datetime, blocks: Sequence[int]
) -> Applied:
    manifest, folder = warehouse.manifest, layout.new_staging_folder()
    records = parquet.Cursor(find(warehouse, blocks))
    edits: list[BlockEdit] = []
    changes: dict[int, str] = {}
    for block in blocks:
        intake = Intake(warehouse, block)
        edits.append(intake.apply(records.until(manifest.pmids(block).stop), folder))
        changes |= intake.changes
    stamps = {"run_id": run_id, "applied_at": now, "commit_id": manifest.revision}
    columns = {name: [value] * len(changes) for name, value in stamps.items()}
    rows = CHANGES.of({"pmid": list(changes), "change": list(changes.values()), **columns})
    written = parquet.write(warehouse.storage, f"{folder}/changes.parquet", [rows])
    return Applied(edits, written, Counter(changes.values()))

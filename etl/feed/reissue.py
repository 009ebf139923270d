"""Applying a file that NLM has issued again under its name, as if the first issue had never been."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from eti_core.errors import EtiError
from etl.feed.originals import Originals, named
from etl.feed.plan import is_applied_up_to
from etl.files import parquet
from etl.readers.inputs import Source
from etl.readers.records import Deletion
from etl.spark.tasks import share_blocks
from etl.stages.arrivals import staged_records
from etl.stages.ingest import apply, as_input, enter, read_all
from etl.stages.pipeline import Pipeline
from etl.stages.read import Delivery
from etl.warehouse import layout
from etl.warehouse.edits import BlockEdit, BlockEditor
from etl.warehouse.hashes import RECORDS, deletions_of, with_keys_in
from etl.warehouse.ledger import assign
from etl.warehouse.manifest import Input, applied_files
from etl.warehouse.ranks import YEAR, NlmFile
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction

UNSET = 0
"""The rank of a version that only the first issue held. Any earlier input's record overrides it."""


def find_reissued(
    sources: Sequence[Source], names: Collection[str], inputs: Sequence[Input]
) -> list[tuple[int, Source]]:
    """The named sources that differ from what was applied, with the first issues' places among the inputs."""
    offered = {
        source.name: source for source in sources if source.name in names and NlmFile.named(source.name)
    }
    if unknown := set(names) - offered.keys():
        raise EtiError(f"--reissued names {min(unknown)}, which is not one of NLM's files on offer.")
    return [
        (n, offered[i.name])
        for n, i in enumerate(inputs)
        if i.name in offered and (i.given_up or i.md5 != offered[i.name].md5())
    ]


def apply_reissued(
    pipeline: Pipeline,
    sources: Sequence[Source],
    names: Collection[str],
    originals: Originals,
    allow_drop: bool = False,
) -> None:
    for place, source in find_reissued(sources, names, pipeline.run.manifest.inputs):
        pipeline.update()
        with pipeline.run.transaction() as transaction:
            with pipeline.run.timing("ingest"):
                _replace(pipeline, transaction, source, place, originals, allow_drop)
            pipeline.follow(transaction)


def _replace(
    pipeline: Pipeline,
    transaction: Transaction,
    source: Source,
    place: int,
    originals: Originals,
    allow_drop: bool,
) -> None:
    cluster, manifest, path = pipeline.cluster, transaction.manifest, transaction.draft()
    first = manifest.inputs[place]
    second = as_input(source, source.deliver(transaction.storage, path), first.rank, transaction.run_id)
    [reading] = read_all(cluster, transaction, [Delivery(second, path)])
    if isinstance(reading, EtiError):
        raise reading
    files = [reading.records.path] if reading.records else []

    touched = {
        block: manifest.entries(block) for block in manifest.blocks if first.may_hold(manifest.pmids(block))
    }
    unset = partial(_unset, transaction.warehouse, first.rank, files)
    results = (
        cluster.run("Comparing the issues", unset, share_blocks(touched, cluster.cores)) if touched else []
    )
    edits = [edit for result in results for edit in result]
    transaction.edit(edits)

    blocks = [manifest.pmids(edit.block) for edit in edits]
    earlier = [i for i in _before(first, manifest.inputs) if any(map(i.may_hold, blocks))]
    readings, absent = originals.read(cluster, transaction, earlier)
    if absent and not allow_drop:
        raise EtiError(
            f"The first issue of {first.name} had citations that the second lacks. To bring back their "
            f"earlier records, these inputs are needed too: {named(absent)}. To go without, use "
            "`eti nightly --allow-drop`."
        )
    enter(transaction, second, reading, place)
    if arriving := reading.spread + Counter(edit.block for edit in edits):
        before = [read.records.path for _, read in readings if read.records]
        apply(cluster, transaction, arriving, partial(_records, before, files))


def _before(file: Input, inputs: Sequence[Input]) -> list[Input]:
    """Earlier years' files count only until a whole baseline has replaced them."""
    year, applied = file.rank // YEAR, applied_files(inputs)
    update = min((p.number for p, i in applied.items() if p.year == year and not i.baseline), default=0)
    is_whole = is_applied_up_to(NlmFile(year, update), applied)
    replaced = {i.rank for place, i in applied.items() if is_whole and place.year < year}
    return [i for i in inputs if i.rank < file.rank and i.rank not in replaced]


def _unset(warehouse: Warehouse, rank: int, files: Sequence[str], blocks: Sequence[int]) -> list[BlockEdit]:
    folder, edits = layout.new_staging_folder(), []
    for block in blocks:
        ledger, pmids = warehouse.ledger(block), warehouse.manifest.pmids(block)
        keys = (
            rows for file in files for rows in parquet.scan(warehouse.storage, file, pmids, Deletion._fields)
        )
        gone = (ledger["rank"].to_numpy() == rank) & ~with_keys_in(ledger, parquet.gather(keys, RECORDS))
        if gone.any():
            edits.append(BlockEditor(warehouse, block, folder).finish(assign(ledger, "rank", gone, UNSET)))
    return edits


def _records(
    before: Sequence[str], files: Sequence[str], warehouse: Warehouse, blocks: Sequence[int]
) -> Iterator[pa.Table]:
    """The second issue's. The versions that it lacks are deleted, and then get their earlier records."""
    for block in blocks:
        ledger = warehouse.ledger(block)
        unset = ledger.filter(ledger["rank"].to_numpy() == UNSET)
        undone = [deletions_of(unset, UNSET)]
        for file in before if len(unset) else ():
            found = parquet.scan(warehouse.storage, file, np.unique(parquet.pmids_of(unset)))
            undone += (rows.filter(with_keys_in(rows, unset)).select(RECORDS.names) for rows in found)
        waiting = parquet.Cursor([pa.concat_tables(undone).sort_by("pmid")])
        for rows in filter(len, staged_records(files, warehouse, [block])):
            yield pa.concat_tables([*waiting.until(parquet.pmids_of(rows)[-1] + 1), rows]).sort_by("pmid")
        yield from waiting.until(parquet.PMID_END)

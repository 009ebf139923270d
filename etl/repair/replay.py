"""Making a block's documents or its ledger again, from the inputs that it was filled from."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import partial

import numpy as np
import pyarrow as pa

from eti_core.errors import EtiError
from eti_core.tables import DOCUMENTS, rows_of
from etl.feed.originals import Originals, named
from etl.repair.blocks import lost_entries
from etl.spark.tasks import Cluster, share_blocks
from etl.stages.arrivals import staged_records
from etl.stages.ingest import apply, apply_unlogged
from etl.warehouse import layout
from etl.warehouse.edits import BlockEdit, BlockEditor
from etl.warehouse.hashes import deletions_of, with_keys_in
from etl.warehouse.ledger import assign
from etl.warehouse.manifest import Input, Manifest, applied_files
from etl.warehouse.ranks import ARRIVALS, NlmFile
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction


class Loss(Enum):
    DOCUMENTS = auto()
    LEDGER = auto()
    BOTH = auto()


class Lacking(EtiError):
    """A repair needs something that it was not given."""


def losses(blocks: Collection[int], bad: Collection[str]) -> dict[int, Loss]:
    """Those of the blocks that no model can make again."""
    kinds = {(True, False): Loss.DOCUMENTS, (False, True): Loss.LEDGER, (True, True): Loss.BOTH}
    found = {
        block: (layout.block_file(DOCUMENTS, block) in bad, layout.ledger_file(block) in bad)
        for block in blocks
    }
    return {block: kinds[lost] for block, lost in found.items() if any(lost)}


def replay(
    cluster: Cluster,
    transaction: Transaction,
    before: Manifest,
    lost: Mapping[int, Loss],
    originals: Originals,
    accept_loss: bool,
) -> None:
    """Fill the blocks, which have been cleared. `before` is the manifest that describes them whole."""
    sizes = {block: max(before.entries(block), 1) for block in lost}
    tasks = share_blocks(sizes, cluster.cores)

    def lost_ranks() -> dict[int, set[int]]:
        results = cluster.run("Finding what is lost", partial(_lost_ranks, transaction.warehouse), tasks)
        return {block: ranks for result in results for block, ranks in result.items()}

    ranks, rebuilt = lost_ranks(), [block for block in lost if lost[block] != Loss.DOCUMENTS]
    wanted = _wanted(before, ranks, rebuilt)
    readings, absent = originals.read(cluster, transaction, wanted)
    if files := [reading.records.path for _, reading in readings if reading.records]:
        apply_unlogged(cluster, transaction, sizes, partial(_records, files, lost))

    ranks, after = lost_ranks(), transaction.manifest
    unequal = [block for block in rebuilt if _summary(after, block) != _summary(before, block)]
    # A sound `documents` holds all that is left of earlier years.
    lacking = {i.rank for i in _wanted(before, ranks, [b for b in rebuilt if lost[b] == Loss.BOTH])}
    lacking |= {i.rank for i in _wanted(before, {}, rebuilt) if not _is_outdated(i, before)}
    needed = [i for i in absent if i.rank in lacking and (ranks or unequal or not i.given_up)]
    if not (ranks or unequal or needed):
        return
    if not accept_loss:
        raise Lacking(_request(lost, needed))

    if ranks:
        apply(cluster, transaction, {block: sizes[block] for block in ranks}, _deletions)
    if years := [place.year for place in applied_files(needed)]:
        renew = partial(_renew, transaction.warehouse, max(years))
        kept = {block: size for block, size in sizes.items() if lost[block] == Loss.LEDGER}
        for edits in cluster.run("Writing ledgers", renew, share_blocks(kept, cluster.cores)) if kept else ():
            transaction.edit(edits)
    transaction.counts["lost"] += max(0, before.rows(DOCUMENTS) - after.rows(DOCUMENTS))
    for applied in after.inputs:
        applied.given_up |= applied in needed


def _wanted(manifest: Manifest, ranks: Mapping[int, set[int]], rebuilt: Collection[int]) -> list[Input]:
    """The inputs of some blocks' lost `ranks`, and all that the `rebuilt` ledgers rest on."""
    known, lost = {applied.rank for applied in manifest.inputs}, set[int]().union(*ranks.values())
    blocks = [*rebuilt, *(block for block in ranks if ranks[block] - known)]
    return [i for i in manifest.inputs if i.rank in lost or any(_bears_on(i, manifest, b) for b in blocks)]


def _request(lost: Mapping[int, Loss], needed: Sequence[Input]) -> str:
    paths = [layout.block_file(DOCUMENTS, b) for b, loss in lost.items() if loss != Loss.LEDGER]
    paths += [layout.ledger_file(block) for block, loss in lost.items() if loss != Loss.DOCUMENTS]
    if not needed:
        return f"The inputs no longer give all that was in {', '.join(paths)}. Restore from a backup."
    return (
        f"To make {', '.join(paths)} again, give these with --input, or a feed that has them with "
        f"--source: {named(needed)}."
    )


def _bears_on(applied: Input, manifest: Manifest, block: int) -> bool:
    """Not if it is of a year from which the block has nothing left."""
    place, years = NlmFile.named(applied.name), manifest.blocks[block].years
    is_gone = place and _is_outdated(applied, manifest) and place.year < min(years, default=place.year + 1)
    return applied.may_hold(manifest.pmids(block)) and not is_gone


def _is_outdated(applied: Input, manifest: Manifest) -> bool:
    """Whether it is of a year before the newest, whose files NLM no longer offers."""
    place = NlmFile.named(applied.name)
    return place is not None and place.year < max(applied_files(manifest.inputs)).year


def _summary(manifest: Manifest, block: int) -> tuple[int, int]:
    current = [tally for tally in manifest.blocks[block].tallies if tally.current]
    return sum(tally.entries for tally in current), sum(tally.text_size for tally in current)


def _lost_ranks(warehouse: Warehouse, blocks: Sequence[int]) -> dict[int, set[int]]:
    found = {block: set(lost_entries(warehouse.ledger(block))["rank"].to_pylist()) for block in blocks}
    return {block: ranks for block, ranks in found.items() if ranks}


def _records(
    files: Sequence[str], lost: Mapping[int, Loss], warehouse: Warehouse, blocks: Sequence[int]
) -> Iterator[pa.Table]:
    for block in blocks:
        ledger = warehouse.ledger(block)
        for records in staged_records(files, warehouse, [block]):
            if lost[block] == Loss.DOCUMENTS:
                yield records.filter(with_keys_in(records, lost_entries(ledger)))
            else:
                yield _agreeing(records, ledger) if lost[block] == Loss.LEDGER else records


def _agreeing(records: pa.Table, ledger: pa.Table) -> pa.Table:
    """The records, so that they change no document: a version that would displace one has since gone."""
    facts = "pmid", "version", "content_hash"
    current = {pmid: rest for pmid, *rest in rows_of(ledger, *facts)}
    keep, deleted = [], []
    for pmid, version, content_hash, is_deletion in rows_of(records, *facts, "deleted"):
        shown, shown_hash = current.get(pmid, (-1, None))
        keep.append(version != shown or (content_hash == shown_hash and not is_deletion))
        deleted.append(is_deletion or version > shown)
    column = records.schema.get_field_index("deleted")
    return records.set_column(column, "deleted", pa.array(deleted, pa.bool_())).filter(np.array(keep, bool))


def _deletions(warehouse: Warehouse, blocks: Sequence[int]) -> Iterator[pa.Table]:
    for block in blocks:
        lost = lost_entries(warehouse.ledger(block))
        ranks = lost["rank"].to_numpy()
        tables = [deletions_of(lost.filter(ranks == rank), rank) for rank in np.unique(ranks).tolist()]
        yield pa.concat_tables(tables).sort_by("pmid")


def _renew(warehouse: Warehouse, year: int, blocks: Sequence[int]) -> list[BlockEdit]:
    """A file that is missing may have sent an older citation again, so none may be taken for vanished."""
    folder, edits, first = layout.new_staging_folder(), [], NlmFile(year, 0).rank
    for block in blocks:
        ledger = warehouse.ledger(block)
        ranks = ledger["rank"].to_numpy()
        older = ledger["current"].to_numpy() & (ranks < first) & (ranks % ARRIVALS == 0)
        edits.append(BlockEditor(warehouse, block, folder).finish(assign(ledger, "rank", older, first)))
    return edits

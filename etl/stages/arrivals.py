"""Between the halves of ingest: the staged records that arrive in some blocks, in bounded stretches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, starmap

import numpy as np
import pyarrow as pa

from eti_core.errors import EtiError
from etl.files import parquet
from etl.stages.read import STAGED, WEIGHT
from etl.warehouse.hashes import RECORDS
from etl.warehouse.snapshot import Warehouse

BYTES_PER_STRETCH = 24 << 20
MOST_SUPERSEDED_BYTES = 64 << 20
"""A ledger holds those versions whole, and is read whole."""


def staged_records(files: Sequence[str], warehouse: Warehouse, blocks: Sequence[int]) -> Iterator[pa.Table]:
    """What `read_input` left for some blocks, a stretch at a time. A citation's records keep their order."""
    storage, pmids = warehouse.storage, warehouse.manifest.pmids(blocks[0], blocks[-1])
    index = {file: list(parquet.scan(storage, file, pmids, ["pmid", WEIGHT.name])) for file in files}
    sizes = parquet.gather(chain(*index.values()), STAGED).sort_by("pmid")
    ends = parquet.stretch_ends(parquet.pmids_of(sizes), sizes[WEIGHT.name].to_numpy(), BYTES_PER_STRETCH)
    for stretch in starmap(range, pairwise([pmids.start, *ends])):
        # A wave may have hundreds of files, and on S3 it takes requests to open one.
        holders = (file for file in files if any(len(parquet.only(rows, stretch)) for rows in index[file]))
        found = (rows for file in holders for rows in parquet.scan(storage, file, stretch))
        yield _gather(found).select(RECORDS.names).sort_by("pmid")


def _gather(records: Iterable[pa.Table]) -> pa.Table:
    """No stretch ends within a citation, so one that is repeated without end sheds its records that lose."""
    held: list[pa.Table] = []
    weight, limit = 0, 2 * BYTES_PER_STRETCH
    for table in records:
        held.append(table)
        weight += table[WEIGHT.name].to_numpy().sum()
        if weight > limit:
            held = [_winners(pa.concat_tables(held))]
            weight = held[0][WEIGHT.name].to_numpy().sum()
            limit = max(limit, 2 * weight)
            if held[0].nbytes > 4 * BYTES_PER_STRETCH + MOST_SUPERSEDED_BYTES:  # It is one citation's.
                raise too_many_versions(held[0])
    return parquet.gather(held, STAGED)


def too_many_versions(records: pa.Table) -> EtiError:
    name, pmid = records["source_file"][-1], records["pmid"][-1]
    return EtiError(
        f"{name} brings too many versions of citations near PMID {pmid}. A block keeps up to "
        f"{MOST_SUPERSEDED_BYTES >> 20} MB of superseded versions. Leave them out, or make finer blocks with "
        "`eti copy`."
    )


def _winners(records: pa.Table) -> pa.Table:
    """For each version of a citation, the last of its records of the highest rank."""
    pmids, versions, ranks = (records[name].to_numpy() for name in ("pmid", "version", "rank"))
    order = np.lexsort((ranks, versions, pmids))
    is_last = (np.diff(pmids[order], append=0) != 0) | (np.diff(versions[order], append=0) != 0)
    return records.take(order[is_last])

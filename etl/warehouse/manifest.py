"""`_state/warehouse.json`: what a warehouse holds as of its last commit."""

import json
import zlib
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, Field, model_validator

from eti_core.bundle import stays_inside
from eti_core.errors import EtiError
from eti_core.layers import BLOCKED, COLUMNS, LAYERS
from eti_core.tables import Table
from etl.files.parquet import PMID_END
from etl.files.seals import Damaged, Seal, damaged
from etl.files.storage import Storage
from etl.warehouse import format_1, layout
from etl.warehouse.ranks import NlmFile

FORMAT = 2
LAYER_NAMES = [layer.name for layer in LAYERS]


def _inside(path: str) -> str:
    if not stays_inside(path):
        raise ValueError(f"{path!r} leads out of the warehouse")
    return path


InnerPath = Annotated[str, AfterValidator(_inside)]


class Input(BaseModel):
    """A file that has been applied."""

    name: str
    md5: str
    rank: int
    baseline: bool
    """Whether it came from the baseline folder of a feed."""
    run_id: int
    origin: str | None = None
    """The folder or the URL under which it was, and where a repair looks for it."""
    pmids: tuple[int, int] = (0, PMID_END)
    """Its records' PMIDs lie from the first of these up to the second."""
    known_since: datetime = Field(default_factory=partial(datetime.now, UTC))
    """When it was applied or, if that was in format 1, when the warehouse was upgraded."""
    given_up: bool = False
    """A repair needed it and went without, so it may be applied again."""

    def may_hold(self, pmids: range) -> bool:
        return self.pmids[0] < pmids.stop and pmids.start < self.pmids[1]


class Models(BaseModel):
    """The warehouse's own copy of a model bundle."""

    digest: InnerPath
    files: list[InnerPath]
    layers: dict[str, str]
    """The identity of each layer that runs. One that is declared later waits for the next `--models`."""
    columns: dict[str, list[str]] = COLUMNS
    """By table, those that are filled. Later ones wait likewise, so that none is ever half filled."""
    parser: str
    extractor: str
    """These two sum up each stage's layers, for `eti status`."""

    @property
    def folder(self) -> str:
        return f"{layout.MODELS}/{self.digest}"


class Tally(BaseModel):
    """The entries of a block's ledger that are in one state."""

    current: bool
    layers: dict[str, str]
    entries: int
    text_size: int


class Block(BaseModel):
    """A summary of one block's ledger and files, so that the driver can plan without reading them."""

    revision: int = 0
    """The last commit that changed its ledger."""
    rebuilt_in: int = 0
    """The last commit that made its ledger anew. That one cannot tell what changed before it."""
    rows: dict[str, int] = {}
    """By table, of those that have any here."""
    tallies: list[Tally] = []
    years: dict[int, int] = {}
    """How many live versions were last set by each year's NLM files."""


class Log(BaseModel):
    """A file of a table that has no blocks: `changes`, `rejects` or a catalogue."""

    table: str
    path: InnerPath
    rows: int
    revision: int


class Stored(BaseModel):
    """A JSON file that is of no use to a release that does not know its format."""

    format: int = 1
    """That in which this kind of file last changed. So a migration that fails leaves all as it was."""

    def dump(self) -> bytes:
        return self.model_dump_json().encode()


class Manifest(Stored):
    format: int = FORMAT
    layers: list[str] = LAYER_NAMES
    """Those that the ledger's files have columns for."""
    columns: dict[str, list[str]] = COLUMNS
    """By table, those that its files have."""
    block_size: int | None = None
    """Fixed by the first citations to arrive, unless it was given."""
    commits: list[str] = []
    """A random name for each commit, by which a database can tell this history from any other."""
    run_id: int = 0
    """The run that made the last commit. Its record may have been pruned."""
    models: Models | None = None
    inputs: list[Input] = []
    blocks: dict[int, Block] = {}
    logs: list[Log] = []
    seals: dict[str, Seal] = {}
    """By path, of the tables' files, the ledger's and the models'."""

    def dump(self) -> bytes:
        fields = self._heading() | self.model_dump(mode="json")
        return _compact(fields | {"checksum": _checksum(fields)})

    def first_bytes(self) -> bytes:
        """Of its file. They name its commit, so a reader can tell from them alone that nothing is new."""
        return _compact(self._heading()).removesuffix(b"}")

    def _heading(self) -> dict[str, Any]:
        return {"last_commit": self.commits[-1] if self.commits else None}

    @property
    def revision(self) -> int:
        return len(self.commits)

    @property
    def is_current(self) -> bool:
        """Whether the files have this release's shape. If not, they can be read, but not written."""
        return (self.format, self.layers, self.columns) == (FORMAT, LAYER_NAMES, COLUMNS)

    def lacks(self, table: Table) -> list[str]:
        """The columns that were declared after the table's files were written."""
        return [name for name in table.schema.names if name not in self.columns.get(table.name, ())]

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        unknown = [f"the layer {name}" for name in self.layers if name not in LAYER_NAMES]
        for table, names in self.columns.items():
            unknown += [f"the column {table}.{name}" for name in names if name not in COLUMNS.get(table, ())]
        if unknown:
            raise EtiError(f"The warehouse has {unknown[0]}, which this release of ETI lacks. Upgrade ETI.")
        return self

    def pmids(self, first_block: int, last_block: int | None = None) -> range:
        """The PMIDs that belong to a block, or to a stretch of blocks."""
        assert self.block_size
        last_block = first_block if last_block is None else last_block
        return range(first_block * self.block_size, (last_block + 1) * self.block_size)

    def entries(self, block: int) -> int:
        """The length of a block's ledger."""
        return sum(tally.entries for tally in self.blocks[block].tallies) if block in self.blocks else 0

    def rows(self, table: Table) -> int:
        if table in BLOCKED:
            return sum(block.rows.get(table.name, 0) for block in self.blocks.values())
        return sum(log.rows for log in self.logs if log.table == table.name)


def applied_files(inputs: Sequence[Input]) -> dict[NlmFile, Input]:
    return {place: applied for applied in inputs if (place := NlmFile.named(applied.name))}


S = TypeVar("S", bound=Stored)


def load(kind: type[S], storage: Storage, path: str) -> S | None:
    """Read a file of the warehouse's state, if it is there."""
    if (content := storage.read(path)) is None:
        return None
    try:
        fields = json.loads(content)
        checksum = fields.pop("checksum", None)
        is_altered = checksum != _checksum(fields) and (checksum is not None or fields["format"] == FORMAT)
        try:
            loaded = _parse(kind, fields, storage)
        except EtiError as error:
            if is_altered:
                raise Damaged(
                    f"{error} But {path} does not match its checksum, so it may be damaged."
                ) from None
            raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise damaged(storage, path, "it cannot be read") from error
    if is_altered:
        raise damaged(storage, path)
    return loaded


def _parse(kind: type[S], fields: dict[str, Any], storage: Storage) -> S:
    if fields["format"] not in range(1, FORMAT + 1):
        raise EtiError(
            f"{storage} is a warehouse of format {fields['format']}, and this release of ETI knows "
            f"only formats up to {FORMAT}. Upgrade ETI."
        )
    if kind is Manifest and fields["format"] == 1:
        fields = format_1.restate_manifest(fields, storage)
    return kind.model_validate(fields)


def _compact(fields: dict[str, Any]) -> bytes:
    return json.dumps(fields, separators=(",", ":")).encode()


def _checksum(fields: dict[str, Any]) -> int:
    """Later formats must keep this, or earlier releases would take their manifests for damaged."""
    return zlib.crc32(json.dumps(fields, sort_keys=True).encode())

"""A bundle's layers at work, in one process: text in, tables out."""

import gc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import pyarrow as pa

from eti_core.bundle import TRIAL, Bundle, command_for, trial_of
from eti_core.documents import Document, in_batches
from eti_core.errors import EtiError
from eti_core.layers import LAYERS, Layer, Step, identities
from eti_core.parses.batch import Batch
from eti_core.tables import Table


@contextmanager
def collector_paused() -> Iterator[None]:
    """Each full collection goes through all the models' objects, which took a tenth of the time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class Pipeline:
    _files: Mapping[str, bytes] | None = None
    """Those of the bundle, if it came by pickle and so has no folder."""

    @collector_paused()
    def __init__(self, bundle: Bundle, layers: Sequence[Layer] = LAYERS) -> None:
        """A bundle that cannot be loaded, or that fails on one sentence, is refused."""
        check(bundle)
        self._bundle, running = bundle, identities(bundle)
        self._steps = {layer: layer.load(bundle) if layer.name in running else None for layer in layers}
        with trial_of(bundle):
            for table, rows in run_layers(self._steps, Batch([Document(0, TRIAL)])).items():
                table.conform(rows)

    def __reduce__(self) -> tuple[Callable[..., "Pipeline"], tuple[Mapping[str, bytes], list[Layer]]]:
        """Loaded models cannot be pickled, so another process gets the bundle's files, and loads its own."""
        return _from_files, (self._files or _files_of(self._bundle), list(self._steps))

    def __deepcopy__(self, _: object = None) -> Self:
        """Nothing changes a pipeline, so a copy need not load the models again."""
        return self

    __copy__ = __deepcopy__

    def annotate(self, texts: str | Iterable[str]) -> dict[str, pa.Table]:
        """The tables that the parse and extract stages fill, by name.

        A row's `pmid` is the place of its text in `texts`, from 0, and its offsets count that text's
        characters. Later releases may add tables and columns.
        """
        documents = [
            _document(n, text) for n, text in enumerate([texts] if isinstance(texts, str | bytes) else texts)
        ]
        batches = [run_layers(self._steps, Batch(batch)) for batch in in_batches(documents)]
        return {table.name: pa.concat_tables(_nullable(b[table]) for b in batches) for table in batches[0]}


@collector_paused()
def run_layers(steps: Mapping[Layer, Step | None], batch: Batch) -> dict[Table, pa.Table]:
    """The rows of every table that these layers write. One without a step leaves its tables empty."""
    for layer, step in steps.items():
        made = dict(step(batch)) if step else {}
        for table in layer.writes:
            batch[table] = made.pop(table, table.empty)
        assert not made, f"{layer.name} made rows for a table that it does not declare"
    return {table: batch[table] for layer in steps for table in layer.writes}


def check(bundle: Bundle) -> None:
    """Refuse a bundle that is not whole, as far as that shows without loading it."""
    declared = {name for layer in LAYERS for name in (*layer.models, *layer.optional)}
    if unknown := sorted(bundle.models.keys() - declared):
        raise EtiError(
            f"no layer of this release runs the model {unknown[0]!r} in {bundle.path}: upgrade ETI"
        )
    for layer in LAYERS:
        for name in layer.models:
            bundle.require(name)
    bundle.check_files(*bundle.models)


def notices(bundle: Bundle) -> list[str]:
    """What a user should be told before the bundle runs."""
    return [
        f"The {name} model in {bundle.path} is stale, so no {name} are found: "
        f"run `{command_for(name)}` again."
        for layer in LAYERS
        for name in layer.optional
        if name in bundle.stale()
    ]


def _files_of(bundle: Bundle) -> dict[str, bytes]:
    bundle.check_files(*bundle.models)
    return {name: (bundle.path / name).read_bytes() for name in bundle.files()}


def _from_files(files: Mapping[str, bytes], layers: Sequence[Layer]) -> Pipeline:
    with TemporaryDirectory(prefix="eti-") as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        pipeline = Pipeline(Bundle.open(Path(folder)), layers)
    pipeline._files = files
    return pipeline


def _nullable(rows: pa.Table) -> pa.Table:
    """Callers may join these to tables of their own, which Arrow allows only if the schemas are the same."""
    return rows.cast(pa.schema(field.with_nullable(True) for field in rows.schema))


def _document(number: int, text: object) -> Document:
    if not isinstance(text, str):
        raise EtiError(f"text {number} is {text!r:.40}, which is not a string")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise EtiError(f"text {number} has half of a surrogate pair at character {error.start}") from error
    return Document(number, text)

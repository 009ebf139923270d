"""Adopting a model bundle. The warehouse keeps a copy of its own, which is the one that executors load."""

import gc
import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from eti_core.bundle import SHIPPED, Bundle, blaming, digest
from eti_core.errors import EtiError
from eti_core.layers import STAGES, Layer, Step, identities
from eti_core.pipeline import Pipeline, check, collector_paused
from etl.files.seals import advising, check_whole
from etl.files.storage import Storage
from etl.spark.tasks import Cluster
from etl.torchless import without_torch
from etl.warehouse import layout
from etl.warehouse.backlog import layers_of
from etl.warehouse.manifest import Models
from etl.warehouse.snapshot import Warehouse
from etl.warehouse.transaction import Transaction

_loaded: dict[tuple[object, str], Step] = {}


def describe(bundle: Bundle) -> Models:
    """Check a bundle's files, and identify it."""
    check(bundle)
    layers = identities(bundle)
    parser, extractor = (digest([layers[n] for n in layers_of(stage) if n in layers]) for stage in STAGES)
    name = content_digest(Storage.at(bundle.path), bundle.files())
    return Models(digest=name, files=bundle.files(), layers=layers, parser=parser, extractor=extractor)


def content_digest(folder: Storage, files: Sequence[str]) -> str:
    content = hashlib.sha256()
    for name in files:
        content.update(folder.read(name) or b"")
    return content.hexdigest()[:16]


def adopt(cluster: Cluster, transaction: Transaction, bundle: Bundle, layers: Sequence[Layer]) -> None:
    """Make `bundle` the warehouse's, if it works. The ledger then shows what it has yet to make again."""
    old, new = transaction.manifest.models, describe(bundle)
    if old and (old.digest, old.layers, old.columns) == (new.digest, new.layers, new.columns):
        return
    for stage, summary in zip(STAGES, ("parser", "extractor"), strict=True):
        if old and all(old.layers.get(name) == new.layers.get(name) for name in layers_of(stage)):
            setattr(new, summary, getattr(old, summary))  # Format 1 summed them up in another way.
    _copy_in(transaction, bundle, new)
    if bundle.path != SHIPPED:  # The tests have tried that one, and a first run should be quick.
        trial = partial(_try_out, transaction.warehouse, layers)
        if problem := cluster.run("Trying the models", trial, [str(bundle.path)])[0]:
            raise EtiError(f"{problem}. The warehouse keeps the models that it had." if old else problem)
    # PostgreSQL loads a catalogue whole, so one whose models are the same is left as it is.
    kept = old.layers.items() & new.layers.items() if old and old.columns == new.columns else set()
    fill_catalogues(transaction, bundle, [layer for layer in layers if layer.name not in dict(kept)])


def restore(transaction: Transaction, bundle: Bundle) -> bool:
    """Replace the warehouse's copy of its models, if the bundle has those very models."""
    models = transaction.manifest.models
    assert models
    if content_digest(Storage.at(bundle.path), models.files) != models.digest:
        if identities(bundle, models.columns) != models.layers:
            return False
        same_weights = describe(bundle)
        models = models.model_copy(update={"digest": same_weights.digest, "files": same_weights.files})
    _copy_in(transaction, bundle, models)
    return True


def fill_catalogues(transaction: Transaction, bundle: Bundle, layers: Sequence[Layer]) -> None:
    models = transaction.manifest.models
    assert models
    for layer in layers:
        for table, rows_of in layer.catalogues.items():
            with blaming(f"the models in {bundle.path} cannot fill {table.name}"):
                rows = [table.conform(rows_of(bundle))] if layer.name in models.layers else []
            path = layout.first_file(table)
            transaction.log(table, path, transaction.write(table, path, rows))


def _copy_in(transaction: Transaction, bundle: Bundle, models: Models) -> None:
    manifest = transaction.manifest
    manifest.models = models
    manifest.seals = {
        path: seal for path, seal in manifest.seals.items() if not path.startswith(layout.MODELS)
    }
    for name in models.files:
        transaction.copy_in(Storage.at(bundle.path), name, f"{models.folder}/{name}")


def load_once(warehouse: Warehouse, layers: Sequence[Layer]) -> dict[Layer, Step | None]:
    """Load those of the layers that the warehouse's bundle runs, and keep them for this worker's life."""
    models = warehouse.manifest.models
    assert models
    keys = {layer: (layer.load, models.digest) for layer in layers if layer.name in models.layers}
    if missing := [layer for layer, key in keys.items() if key not in _loaded]:
        with collector_paused(), opened(warehouse) as bundle:
            _loaded.update({keys[layer]: layer.load(bundle) for layer in missing})
            gc.freeze()  # Or the next collection would go through all of this.
    return {layer: _loaded[keys[layer]] if layer in keys else None for layer in layers}


def _try_out(warehouse: Warehouse, layers: Sequence[Layer], origin: str) -> str | None:
    """On an executor, and from the copy, as they will be run. A refusal is a result: a retry is no use."""
    with opened(warehouse) as bundle:
        try:
            Pipeline(bundle, layers)
        except EtiError as error:
            return str(error).replace(str(bundle.path), origin)
    return None


@contextmanager
def opened(warehouse: Warehouse) -> Iterator[Bundle]:
    models = warehouse.manifest.models
    assert models
    storage, paths = warehouse.storage, {name: f"{models.folder}/{name}" for name in models.files}
    with without_torch(), TemporaryDirectory(prefix="eti-") as scratch:
        is_in_place = storage.is_local and paths[models.files[0]] not in warehouse.staged
        for name, path in paths.items():
            with (
                advising(storage),
                nullcontext() if is_in_place else Storage.at(scratch).create(name) as copy,
            ):
                check_whole(storage, warehouse.locate(path), warehouse.manifest.seals.get(path), copy)
        yield Bundle.open(Path(storage.path(models.folder) if is_in_place else scratch))

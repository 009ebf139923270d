"""Reading every file of a warehouse, to find those that are not as they should be."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from pathlib import Path

from eti_core.bundle import MANIFEST, Bundle
from eti_core.errors import EtiError
from eti_core.tables import DOCUMENTS
from etl.errors import TryLater, storage_errors
from etl.files.seals import Damaged, Seal, check_whole, damaged, without_advice
from etl.files.storage import Storage
from etl.spark.tasks import Cluster, deal
from etl.warehouse import layout
from etl.warehouse.inventory import File, inventory, listed_faults
from etl.warehouse.manifest import load
from etl.warehouse.models import content_digest
from etl.warehouse.run_records import RunRecord, run_ids
from etl.warehouse.snapshot import Warehouse, check_no_commit, no_warehouse
from etl.warehouse.spare import soundest_manifest
from etl.warehouse.unsealed import check_rows, checked_ledger, is_sealed


@dataclass
class Findings:
    files: int = 0
    faults: dict[str, str] = field(default_factory=dict)
    """By path."""
    unsealed: dict[str, Seal] = field(default_factory=dict)
    """The checksums of the files that seem sound, but had none to be compared with."""

    @contextmanager
    def noting(self, path: str) -> Iterator[None]:
        try:
            yield
        except Damaged as error:
            self.faults[path] = without_advice(error)


def verify(cluster: Cluster, storage: Storage) -> Findings:
    """Takes no lock, and writes nothing."""
    with storage_errors():
        warehouse, faults = _between_commits(storage)
        findings = check_files(cluster, warehouse)
        findings.faults = faults | findings.faults
        if findings.faults and _between_commits(storage)[0].manifest.commits != warehouse.manifest.commits:
            raise TryLater(f"{storage} was updated while it was being checked. Try again.")
    return findings


def check_files(cluster: Cluster, warehouse: Warehouse) -> Findings:
    """All but the manifest."""
    expected = inventory(warehouse.manifest)
    strays = {path: fault for path, fault in listed_faults(warehouse).items() if path not in expected}
    findings = Findings(len(expected), strays | _bad_records(warehouse.storage))
    files = sorted(
        expected.values(), key=lambda file: (_group(file), file.table is not None, file.table != DOCUMENTS)
    )
    groups = [list(group) for _, group in groupby(files, key=_group)]
    for found in cluster.run("Checking files", partial(_check, warehouse), deal(groups, cluster.cores)):
        findings.faults |= found.faults
        findings.unsealed |= found.unsealed
    findings.faults = dict(sorted(findings.faults.items()))
    return findings


def _between_commits(storage: Storage) -> tuple[Warehouse, dict[str, str]]:
    manifest, faults = soundest_manifest(storage)
    check_no_commit(storage)
    if not manifest:
        raise no_warehouse(storage)
    return Warehouse(storage, manifest), faults


def _bad_records(storage: Storage) -> dict[str, str]:
    faults = {}
    for path in map(layout.run_file, run_ids(storage)):
        try:
            load(RunRecord, storage, path)
        except EtiError:
            faults[path] = str(damaged(storage, path, "it cannot be read"))
    return faults


def _group(file: File) -> str:
    """The files that are compared with each other if they have no checksums."""
    return layout.MODELS if file.is_model else file.path if file.block is None else str(file.block)


def _check(warehouse: Warehouse, groups: Sequence[Sequence[File]]) -> Findings:
    findings = Findings()
    for files in groups:
        for file in files:
            with findings.noting(file.path):
                if is_sealed(warehouse, file.path):
                    check_whole(warehouse.storage, file.path, warehouse.manifest.seals[file.path])
                else:
                    findings.unsealed[file.path] = check_whole(warehouse.storage, file.path, None)
        if any(file.path in findings.unsealed for file in files):
            (_compare_models if files[0].is_model else _compare_tables)(warehouse, files, findings)
    findings.unsealed = {
        path: seal for path, seal in findings.unsealed.items() if path not in findings.faults
    }
    return findings


def _compare_tables(warehouse: Warehouse, files: Sequence[File], findings: Findings) -> None:
    """A block's ledger vouches for its documents, and those two for its other tables."""
    # The size that the upgrade noted may be that of a damaged file, which has since been restored.
    seals = {path: seal for path, seal in warehouse.manifest.seals.items() if seal.crc is not None}
    warehouse = Warehouse(warehouse.storage, warehouse.manifest.model_copy(update={"seals": seals}))
    ledger = None
    for file in files:
        if file.path not in findings.faults:
            with findings.noting(file.path):
                if file.table is None and file.block is not None:
                    ledger = checked_ledger(warehouse, file.block)
                elif file.path in findings.unsealed:
                    check_rows(warehouse, file, ledger)
        if file.table == DOCUMENTS and file.path in findings.faults:
            ledger = None


def _compare_models(warehouse: Warehouse, files: Sequence[File], findings: Findings) -> None:
    models = warehouse.manifest.models
    assert models
    folder = warehouse.storage / models.folder
    if content_digest(folder, models.files) == models.digest:
        return
    bad = []
    with suppress(EtiError):
        bundle = Bundle.from_manifest(folder.read(MANIFEST) or b"", Path(models.folder))
        known = {checksum for model in bundle.models.values() for checksum in model.checksums.values()}
        weights = (name for name in models.files if name != MANIFEST)
        bad = [name for name in weights if hashlib.sha256(folder.read(name) or b"").hexdigest() not in known]
    for path in (f"{models.folder}/{name}" for name in bad or [MANIFEST]):
        findings.faults.setdefault(path, str(damaged(warehouse.storage, path)))

"""The stages in order, a wave at a time.

A wave is one transaction through all the stages that were asked for. So a commit never shows a new
text beside an old parse, and a crash costs one wave at most.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from eti_core.layers import EXTRACT, LAYERS, PARSE, STAGES, Layer
from etl.readers.inputs import Source
from etl.spark.tasks import Cluster, pack
from etl.stages.derive import derive, drop_outdated
from etl.stages.ingest import ingest
from etl.stages.upgrade import upgrading
from etl.warehouse.backlog import layers_of, ready, totals
from etl.warehouse.inventory import listed_faults, refuse
from etl.warehouse.models import adopt, describe
from etl.warehouse.run import Run
from etl.warehouse.transaction import Transaction

CITATIONS_PER_FILE = 30_000
"""In NLM's baseline."""


@dataclass(frozen=True)
class Settings:
    stages: Collection[str] = STAGES
    """Those to run after ingest."""
    bundle: Bundle | None = None
    """Models to adopt. Without any, a warehouse keeps its own, or starts with the shipped ones."""
    block_size: int | None = None
    wave_files: int = 32
    layers: Sequence[Layer] = LAYERS


@dataclass(frozen=True)
class Pipeline:
    run: Run
    cluster: Cluster
    settings: Settings

    def update(self, sources: Sequence[Source] = ()) -> None:
        """Do what earlier runs have left, and then apply the sources in order."""
        self._check_files()
        self._configure()
        self._catch_up()
        size = self.settings.wave_files
        for start in range(0, len(sources), size):
            wave, later = sources[start : start + size], sources[start + size :]
            with self.run.transaction() as transaction:
                with self.run.timing("ingest"):
                    problem = ingest(self.cluster, transaction, wave, more_follow=bool(later))
                self.follow(transaction)
            if problem:
                raise problem

    def follow(self, transaction: Transaction, blocks: Collection[int] | None = None) -> None:
        """Make the other tables agree with `documents`."""
        for stage in STAGES:
            layers = [layer for layer in self.settings.layers if layer.stage == stage]
            if stage in self.settings.stages:
                with self.run.timing(stage):
                    derive(self.cluster, transaction, layers, blocks)
            else:
                drop_outdated(self.cluster, transaction, layers)

    def _check_files(self) -> None:
        """Refuse a warehouse that has lost a file, even if this run would not touch it."""
        faults, old, new = listed_faults(self.run.warehouse), self.run.manifest.models, self.settings.bundle
        if faults and old and new and describe(new).digest != old.digest:  # Their files are about to go.
            faults = {path: fault for path, fault in faults.items() if not path.startswith(old.folder)}
        refuse(self.run.storage, faults)

    def _configure(self) -> None:
        settings, existing = self.settings, self.run.manifest.block_size
        if existing and settings.block_size not in (None, existing):
            raise EtiError(
                f"The warehouse has blocks of {existing:,} PMIDs. To change that, use "
                f"`eti copy WAREHOUSE --out NEW --block-size {settings.block_size}`."
            )
        models = self.run.manifest.models
        if list(settings.stages) == [EXTRACT] and settings.bundle and models:
            new = describe(settings.bundle).layers
            if any(new.get(name) != models.layers.get(name) for name in layers_of(PARSE)):
                raise EtiError(
                    f"The bundle {settings.bundle.path} has another parser or tagger than the warehouse, "
                    "so it cannot extract from the stored parses. Give --models to `eti run` or `eti parse`."
                )
        with upgrading(self.cluster, self.run) as transaction:
            manifest = transaction.manifest
            manifest.block_size = existing or settings.block_size
            if settings.bundle or (settings.stages and not manifest.models):
                adopt(self.cluster, transaction, settings.bundle or Bundle.open(), settings.layers)

    def _catch_up(self) -> None:
        manifest = self.run.manifest
        backlog: Counter[int] = Counter()
        for layer in (layer for layer in LAYERS if layer.stage in self.settings.stages):
            assert manifest.models
            backlog |= Counter(totals(manifest, partial(ready, layer, manifest.models), "entries"))
        for blocks in pack(backlog, self.settings.wave_files * CITATIONS_PER_FILE):
            with self.run.transaction() as transaction:
                self.follow(transaction, blocks)

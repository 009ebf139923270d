"""A night's work: bring a warehouse level with the feed, and a database level with the warehouse."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from eti_core.errors import EtiError
from etl.feed.mirror import FeedFile, Mirror, list_feed
from etl.feed.plan import Plan, applied_files, complete_year, plan
from etl.pipeline import Pipeline
from etl.postgres.database import Database
from etl.postgres.sync import synchronise
from etl.progress import note
from etl.schemas import DOCUMENTS
from etl.stages.expire import expire, vanished
from etl.stages.ingest import is_applied
from etl.warehouse import block_sizes
from etl.warehouse.manifest import Manifest
from etl.warehouse.run import Run

RECHECKED_FILES = 10
"""The newest applied files have their checksums compared again. All would take thousands of requests."""
MOST_DROPPED = 0.01


@dataclass(frozen=True)
class Night:
    mirror: Mirror
    max_files: int | None = None
    allow_drop: bool = False
    database: Database | None = None

    def plan(self, manifest: Manifest) -> Plan:
        """What `work` would apply."""
        return self._plan(manifest, list_feed(self.mirror))

    def work(self, pipeline: Pipeline) -> None:
        """Apply what is new. Whatever stops that, all before it is committed and reaches the database."""
        try:
            self._follow_feed(pipeline)
        except EtiError:
            try:
                self._load_database(pipeline.run)
            except EtiError as second:
                note(str(second))
            raise
        self._load_database(pipeline.run)

    def _follow_feed(self, pipeline: Pipeline) -> None:
        listed = list_feed(self.mirror)
        tonight = self._plan(pipeline.run.manifest, listed)
        pipeline.update(tonight.files)
        pipeline.run.count(postponed=tonight.postponed)
        if year := complete_year(listed, pipeline.run.manifest.inputs):
            self._drop_vanished(pipeline, year)
        if tonight.gap:
            raise EtiError(tonight.gap)

    def _load_database(self, run: Run) -> None:
        if self.database and run.manifest.commits and not run.is_committing:
            with run.timing("postgres"):
                run.count(sent=synchronise(run.warehouse, self.database))

    def _plan(self, manifest: Manifest, listed: Sequence[FeedFile]) -> Plan:
        block_sizes.check_for_feed(manifest.block_size)
        applied = applied_files(manifest.inputs)
        newest = [file for file in listed if file.place in applied][-RECHECKED_FILES:]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(partial(is_applied, known=manifest.inputs), newest))  # Raises if one has changed.
        return plan(listed, manifest.inputs, self.max_files)

    def _drop_vanished(self, pipeline: Pipeline, year: int) -> None:
        run = pipeline.run
        count, total = sum(vanished(run.manifest, year).values()), run.manifest.rows(DOCUMENTS)
        if not count:
            return
        if count > MOST_DROPPED * total and not self.allow_drop:
            raise EtiError(
                f"The 20{year:02d} baseline lacks {count:,} of the warehouse's {total:,} citations, which is "
                f"over {MOST_DROPPED:.0%}. They are kept for now. To drop them, run again with --allow-drop."
            )
        with run.transaction() as transaction:
            with run.timing("ingest"):
                expire(pipeline.cluster, transaction, year)
            pipeline.follow(transaction)

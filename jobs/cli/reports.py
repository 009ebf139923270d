"""What the warehouse's commands print."""

from collections.abc import Mapping

from eti_core.layers import LAYERS, STAGES
from etl.console.visible import visible
from etl.feed.nightly import MOST_DROPPED, Forecast
from etl.warehouse.run import Run
from etl.warehouse.run_records import RunRecord
from etl.warehouse.status import Status, status_in

COUNTS = {
    "checked": "files checked",
    "mended": "mended",
    "lost": "citations given up",
    "inputs": "new inputs",
    "added": "citations added",
    "revised": "revised",
    "deleted": "deleted",
    "rejected": "records rejected (see the rejects table)",
    "parsed": "parsed",
    "extracted": "extracted",
    **{layer.name: f"{layer.name} layer" for layer in LAYERS},
    "sent": "sent to PostgreSQL",
    "postponed": "files left for later",
}
TIMES = ("verify", "upgrade", "ingest", *STAGES, "copy", "commit", "postgres")


def print_summary(run: Run) -> None:
    status = status_in(run.warehouse, run.record)
    print(_outcome(run.record))
    print(f"{status.warehouse} now holds:")
    _print_rows({table: rows for table, rows in status.rows.items() if rows or table == "documents"})
    _print_unfinished(status)


def print_status(status: Status) -> None:
    blocks = f", blocks of {status.block_size:,} PMIDs" if status.block_size else ""
    print(f"{status.warehouse}: format {status.format}{blocks}")
    _print_rows(status.rows)
    if status.inputs:
        print(f"Inputs: {status.inputs:,}, of which the last was {status.last_input}.")
    if status.newest_nlm_file not in (None, status.last_input):
        print(f"The newest of NLM's is {status.newest_nlm_file}.")
    if status.models:
        print(f"Models: parser {status.models['parser']}, extractor {status.models['extractor']}.")
    if status.last_run:
        print(_outcome(status.last_run, was_killed=status.last_run_state == "killed"))
    if status.last_success_at:
        print(f"The last success was at {status.last_success_at:%Y-%m-%d %H:%M} UTC.")
    _print_unfinished(status)


def print_forecast(forecast: Forecast) -> None:
    plan, vanished = forecast.plan, forecast.vanished
    for file in plan.files:
        print(file.path)
    later = f", and leave {plan.postponed:,} for later" if plan.postponed else ""
    print(f"Would apply {len(plan.files):,} of the feed's files{later}.")
    for name in forecast.reissued:
        print(f"Would apply {name} again.")
    for stage, citations in forecast.waiting.items():
        if citations:
            print(f"Stored citations to {stage}: {citations:,}.")
    if vanished and vanished.versions:
        drop = f"Citations to drop, because the 20{vanished.year:02d} baseline lacks them:"
        if plan.files:
            print(f"{drop} up to {vanished.citations:,}. Over {MOST_DROPPED:.0%} of all needs --allow-drop.")
        else:
            print(f"{drop} {vanished.citations:,}.")
    for warning in forecast.warnings:
        print(warning)
    if forecast.error:
        raise forecast.error


def _outcome(record: RunRecord, was_killed: bool = False) -> str:
    run = f"Run {record.id} ({record.command}, {record.started_at:%Y-%m-%d %H:%M} UTC)"
    counts = ", ".join(
        f"{label}: {record.counts[key]:,}" for key, label in COUNTS.items() if key in record.counts
    )
    if was_killed:
        before = f" Before that, {counts}." if counts else ""
        return f"{run} was killed.{before} Repeat its command to carry on."
    if not record.finished_at:
        return f"{run} is running." + (f" So far, {counts}." if counts else "")
    if record.error:
        return f"{run} failed: {record.error}" + (f" Before that, {counts}." if counts else "")
    took = f"{run} took {(record.finished_at - record.started_at).total_seconds():,.1f} s"
    if not record.counts:
        return f"{took}, and found nothing new."
    stages = ", ".join(f"{stage} {record.seconds[stage]:,.1f}" for stage in TIMES if stage in record.seconds)
    return f"{took} ({stages})." + (f"\n{counts[0].upper()}{counts[1:]}." if counts else "")


def _print_rows(rows: Mapping[str, int]) -> None:
    for table, count in rows.items():
        print(f"  {table:<12}{count:>14,}")


def _print_unfinished(status: Status) -> None:
    for warning in status.last_run.warnings if status.last_run else ():
        print(warning)
    for stage, citations in status.waiting.items():
        if citations:
            print(f"Citations waiting for `eti {stage}`: {citations:,}.")
    for fault in status.damaged.values():
        print(visible(fault))
    if status.damaged:
        print("The counts leave those files out. Run `eti verify WAREHOUSE --repair`.")
    if status.unfinished_commit and status.last_run_state == "running":
        print("A commit is under way.")
    elif status.unfinished_commit:
        print("A commit was left unfinished. The next run will finish it.")

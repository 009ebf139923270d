"""Does cost follow the size and the change? A first load, a tenth of it, and a night on S3.

docs/operations.md gives the method.
"""

import json
import os
import shutil
import sys
from dataclasses import asdict, fields, replace
from math import ceil
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from commands import ETI, counts, timed
from etl.benchmark.meter import Peaks
from etl.files.storage import Storage, in_threads
from etl.stages.pipeline import CITATIONS_PER_FILE
from etl.warehouse.block_sizes import STANDARD
from etl.warehouse.snapshot import Warehouse
from night_projection import CITATIONS, NEW, NEW_TEXTS, REVISIONS, Night, print_night
from pubmed_slice import Slice, publish, read_abstracts
from s3_counter import counting
from tests.etl.servers import BUCKET, seaweedfs

MEMORY = [field.name for field in fields(Peaks)]
Figures = dict[str, float]


def main(
    medline: Annotated[Path, typer.Argument(help="It has `abstracts/*.jsonl.gz` and `exports/*.xml.gz`.")],
    out: Annotated[
        Path, typer.Option(help="A new folder. Given again, its finished loads are not repeated.")
    ],
    title_only: Annotated[
        float, typer.Option(min=0.01, max=0.9, help="The share without an abstract.")
    ] = 0.3,
    shrink: Annotated[int, typer.Option(min=1, help="For a trial: divide the input and the blocks.")] = 1,
    models: Path | None = None,
) -> None:
    if not shutil.which("weed"):
        sys.exit("The night needs SeaweedFS, as `weed` on the PATH.")
    abstracts = list(read_abstracts(sorted(medline.glob("abstracts/*.jsonl.gz"))))[::shrink]
    exports, block_size = sorted(medline.glob("exports/*.xml.gz")), STANDARD // shrink
    if not exports or len(abstracts) < 4 * block_size:
        sys.exit(f"{medline} needs exports, and enough abstracts for four blocks.")
    whole = Slice.of(abstracts, exports, title_only)

    options = ["--block-size", block_size, *(["--models", models] if models else [])]
    sizes = {"sample": [], "tenth": _every_tenth(whole), "whole": whole.texts}
    print_growth({name: load(out / name, replace(whole, texts=t), *options) for name, t in sizes.items()})
    if shrink > 1:
        print("\nThis is a trial. Its small blocks make what follows no projection of anything.")
    spend_night(whole, Storage.at(out / "whole/warehouse"), out / "feed", NEW // shrink)


def load(folder: Path, pubmed: Slice, *options: object) -> Figures:
    """A slice without texts gives the built-in sample, whose time is nearly all start-up."""
    warehouse, kept = folder / "warehouse", folder / "figures.json"
    if not kept.exists():
        if warehouse.exists():
            sys.exit(f"{warehouse} is of a load that did not finish. Remove it.")
        pmids, files = range(1, len(pubmed.texts) + 1), []
        for start in range(0, len(pmids), CITATIONS_PER_FILE):
            files.append(folder / f"pubmed26n{len(files) + 1:04d}.xml.gz")
            publish(files[-1], map(pubmed.record, pmids[start : start + CITATIONS_PER_FILE]))
        figures = run(warehouse, "run", *files, *options)
        figures["abstracts"] = sum(bool(abstract) for _, abstract in pubmed.texts) or figures["parsed"]
        kept.write_text(json.dumps(figures))
    return json.loads(kept.read_text())


def print_growth(loads: dict[str, Figures]) -> None:
    print(
        "| First load | Abstracts | Citations | Files | MB | Seconds | Peak MB: " + " | ".join(MEMORY) + " |"
    )
    print("|---" + "|--:" * (5 + len(MEMORY)) + "|")
    for name, row in loads.items():
        amounts = row["abstracts"], row["parsed"], row["files_written"], row["bytes_written"] / 1e6
        cells = *(f"{n:,.0f}" for n in amounts), f"{row['seconds']:,.1f}", *(f"{row[m]:,}" for m in MEMORY)
        print(f"| {name} | {' | '.join(cells)} |")
    sample, tenth, whole = loads.values()
    print(
        "| Growth | | | | | " + " | ".join(f"{whole[k] / tenth[k]:.2f}" for k in ("seconds", *MEMORY)) + " |"
    )
    growth = (whole["seconds"] - sample["seconds"]) / (tenth["seconds"] - sample["seconds"])
    print(f"\nWith the sample's time taken off both as start-up, time grows {growth:.2f} times.", flush=True)


def spend_night(pubmed: Slice, loaded: Storage, feed: Path, new: int) -> None:
    """The slice's full blocks get their share of the revisions, and all the new citations go on top."""
    before, top = Warehouse.open(loaded).manifest, len(pubmed.texts)
    size = before.block_size
    full = range(1, (top + 1) // size)  # Block 0 is left alone, and lends the new texts.
    share, random = len(full) * STANDARD / CITATIONS, Random(0)
    drawn = random.sample(before.pmids(full[0], full[-1]), ceil(REVISIONS * share))
    donors = (pmid for pmid, (_, abstract) in enumerate(pubmed.texts[: size - 1], 1) if abstract)
    new_texts = dict(zip(drawn[: ceil(NEW_TEXTS * share)], donors, strict=False))
    records = [pubmed.record(pmid, revised=True, text_of=new_texts.get(pmid)) for pmid in sorted(drawn)]
    records += map(pubmed.record, range(top + 1, top + new + 1))
    publish(feed / f"updatefiles/pubmed26n{len(before.inputs) + 1:04d}.xml.gz", records)

    with TemporaryDirectory() as folder, seaweedfs(Path(folder)):
        storage = Storage.at(f"s3://{BUCKET}/warehouse")
        in_threads(lambda path: loaded.copy(path, storage, path), loaded.files())
        with counting(os.environ["AWS_ENDPOINT_URL"]) as (endpoint, requests):
            night = run(storage, "nightly", "--source", feed, AWS_ENDPOINT_URL=endpoint)
        with counting(os.environ["AWS_ENDPOINT_URL"]) as (endpoint, few):
            quiet = run(storage, "nightly", "--source", feed, AWS_ENDPOINT_URL=endpoint)
        after = Warehouse.open(storage).manifest

    print(
        f"\nThe night had {new:,} new citations, and {len(drawn):,} revisions with {len(new_texts):,} new "
        f"texts. It took {night['seconds']:.1f} s, and its largest worker {night['largest_worker']:,} MB.\n"
        f"With staging, it uploaded {sum(request.uploaded for request in requests) / 1e6:,.0f} MB.\n"
        f"A night with nothing new took {quiet['seconds']:.1f} s and {len(few):,} requests."
    )
    print_night(Night.measured(before, after, night, requests, full, {pmid // size for pmid in new_texts}))
    if (night["added"], night["revised"], night["parsed"]) != (new, len(drawn), new + len(new_texts)):
        sys.exit(f"The night did not add, revise and parse exactly what it changed: {night}")


def run(warehouse: object, *arguments: object, **environment: str) -> Figures:
    cost = timed(*ETI, *arguments, "--out", warehouse, **environment)
    return {"seconds": cost.seconds, **asdict(cost.peak_memory_mb), **counts(str(warehouse))}


def _every_tenth(whole: Slice) -> list[tuple[str, str]]:
    """Of the citations with an abstract, and of those without."""
    texts = sorted(whole.texts, key=lambda text: bool(text[1]))[::10]
    Random(0).shuffle(texts)
    return texts


if __name__ == "__main__":
    typer.run(main)

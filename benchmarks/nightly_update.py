"""Does cost follow the change? Times a first load, an update to it, and a night with nothing new."""

import gzip
import hashlib
import json
import os
import random
import shutil
import subprocess
import sys
import time
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Annotated

import duckdb
import typer
from lxml import etree
from lxml.builder import E

from etl.readers import read_records
from etl.readers.records import Citation
from etl.warehouse.block_sizes import STANDARD

UPDATE = "pubmed99n0001.xml.gz"
"""Of a later year than any input."""


def main(
    inputs: list[Path],
    out: Annotated[Path, typer.Option(help="A new folder. The first load stays in it, untouched.")],
    new_texts: int = 500,
    revisions: int = 5000,
    models: Path | None = None,
) -> None:
    first, updated, feed = out / "first-load", out / "updated", out / "feed"
    if first.exists():
        sys.exit(f"{first} exists, so loading it would not be a first load.")
    bundle = ["--models", models] if models else []
    load = timed(first, "run", *inputs, "--block-size", STANDARD, *bundle)
    shutil.copytree(first, updated)
    publish(feed, revised_citations(first, new_texts, revisions))
    update = timed(updated, "nightly", "--source", feed)
    quiet = timed(updated, "nightly", "--source", feed, JAVA_HOME=os.devnull)  # Spark could not start.

    print("| Run | Seconds | Of the first | Added | Revised | Parsed | Files written | MB written |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, run in {"First load": load, "Update": update, "Nothing new": quiet}.items():
        counts = " | ".join(f"{run.get(key, 0):,}" for key in ("added", "revised", "parsed", "files_written"))
        share, megabytes = run["seconds"] / load["seconds"], run.get("bytes_written", 0) / 1e6
        print(f"| {name} | {run['seconds']:,.1f} | {share:.1%} | {counts} | {megabytes:,.1f} |")
    if (update["parsed"], update["revised"]) != (new_texts, new_texts + revisions):
        sys.exit("The update did not parse and revise exactly what it changed.")


def timed(warehouse: Path, *arguments: object, **environment: str) -> dict[str, float]:
    """A command's counts, and its time from start to exit."""
    eti = [sys.executable, "-m", "jobs.cli"]
    command = [*eti, *map(str, arguments), "--out", str(warehouse)]
    started = time.monotonic()
    subprocess.run(command, env=os.environ | environment, stdout=sys.stderr, check=True)
    seconds = time.monotonic() - started
    status = json.loads(subprocess.check_output([*eti, "status", str(warehouse), "--json"]))
    return {"seconds": seconds, **status["last_run"]["counts"]}


def revised_citations(warehouse: Path, new_texts: int, revisions: int) -> list[Citation]:
    """Citations drawn from all PMIDs. Each gains a journal, and some take another citation's abstract."""
    documents = duckdb.read_parquet(f"{warehouse}/documents/*.parquet")
    rows = documents.filter("abstract <> '' AND sections = []").select("pmid, version, title, abstract")
    citations = [Citation(*row) for row in rows.order("pmid").fetchall()]
    random.Random(0).shuffle(citations)
    usable = filter(survives_xml, citations)
    drawn = list(islice(usable, 2 * new_texts + revisions))
    if len(drawn) < 2 * new_texts + revisions:
        sys.exit("The inputs have too few abstracts. Lower --new-texts and --revisions.")
    rewritten, donors, others = drawn[:new_texts], drawn[new_texts : 2 * new_texts], drawn[2 * new_texts :]
    rewritten = [c._replace(abstract=donor.abstract) for c, donor in zip(rewritten, donors, strict=True)]
    return sorted([*rewritten, *others])


def survives_xml(citation: Citation) -> bool:
    """XML has no control characters and no runs of spaces, so a text with those would come back changed."""
    try:
        [read] = read_records("one.xml", BytesIO(as_xml([citation])))
    except ValueError:
        return False
    return read[:4] == citation[:4]


def as_xml(citations: list[Citation]) -> bytes:
    def record(citation: Citation) -> etree._Element:
        article = E.Article(
            E.Journal(E.Title("A revised journal")),
            E.ArticleTitle(citation.title),
            E.Abstract(E.AbstractText(citation.abstract)),
        )
        return E.PubmedArticle(
            E.MedlineCitation(E.PMID(str(citation.pmid), Version=str(citation.version)), article)
        )

    return etree.tostring(E.PubmedArticleSet(*map(record, citations)))


def publish(feed: Path, citations: list[Citation]) -> None:
    folder, content = feed / "updatefiles", gzip.compress(as_xml(citations))
    folder.mkdir(parents=True)
    (folder / UPDATE).write_bytes(content)
    (folder / f"{UPDATE}.md5").write_text(f"MD5({UPDATE})= {hashlib.md5(content).hexdigest()}\n")


if __name__ == "__main__":
    typer.run(main)

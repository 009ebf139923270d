"""`eti reproduce connectives`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from eti_core.errors import EtiError
from jobs.cli.connectives import Jobs
from jobs.cli.options import Models

STEPS = ".steps"


def reproduce(
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Gets connectives.md, .json and plots.")
    ],
    corpus: Annotated[Path, typer.Option(metavar="DIR", help="BioDRB.")] = Path("data/biodrb"),
    source: Annotated[
        Path, typer.Option(metavar="DIR", help="The source domain: GDTB, or PDTB 2.0 if you have it.")
    ] = Path("data/gdtb"),
    umls: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Holds MRCONSO.RRF and MRSTY.RRF. Else entity types stand in."),
    ] = None,
    steps: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help=f"Keeps finished steps, in place of OUT/{STEPS}."),
    ] = None,
    jobs: Jobs = None,
    models: Models = None,
) -> None:
    """Run the experiments of Polepalli Ramesh et al. (2012) on connectives. Repeat the command to resume."""
    from eti_core.corpora.discourse import read_discourse
    from eti_core.reproduction.connectives.report import write_report
    from eti_core.reproduction.connectives.run import Domain, run_experiments
    from eti_core.reproduction.steps import Steps

    for name, folder in {"corpus": corpus, "source": source}.items():
        if not folder.is_dir():
            raise EtiError(f"there is no folder {folder}: name the corpus with --{name}")
    ours, theirs = (Domain(identify(folder), read_discourse(folder)) for folder in (corpus, source))
    bundle, store = Bundle.open(models), Steps(steps or out / STEPS, _announce)
    out.mkdir(parents=True, exist_ok=True)
    results = run_experiments(ours, theirs, umls, bundle, store, jobs or -1)

    options = {"out": out, "corpus": corpus, "source": source, "umls": umls, "models": models}
    given = (f"--{name} {shlex.quote(str(value))}" for name, value in options.items() if value)
    command = " ".join(["eti reproduce connectives", *given])
    print(f"Wrote {write_report({'command': command, **results}, out)}.")


def _announce(step: str) -> None:
    print(f"{step}…", file=sys.stderr)

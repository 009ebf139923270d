"""`eti reproduce connectives`."""

from pathlib import Path
from typing import Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from jobs.cli.connectives import Jobs
from jobs.cli.options import Models
from jobs.cli.reproduction import StepsFolder, as_typed, open_steps, require_corpora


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
    steps: StepsFolder = None,
    jobs: Jobs = None,
    models: Models = None,
) -> None:
    """Run the experiments of Polepalli Ramesh et al. (2012) on connectives. Repeat the command to resume."""
    from eti_core.corpora.discourse import read_discourse
    from eti_core.reproduction.connectives.report import write_report
    from eti_core.reproduction.connectives.run import Domain, run_experiments

    require_corpora("connectives", {"corpus": corpus, "source": source})
    ours, theirs = (Domain(identify(folder), read_discourse(folder)) for folder in (corpus, source))
    bundle = Bundle.open(models)
    out.mkdir(parents=True, exist_ok=True)
    results = run_experiments(ours, theirs, umls, bundle, open_steps(steps, out), jobs or -1)

    options = {"out": out, "corpus": corpus, "source": source, "umls": umls, "models": models}
    command = " ".join(["eti reproduce connectives", *as_typed(options.items())])
    print(f"Wrote {write_report({'command': command, **results}, out)}.")

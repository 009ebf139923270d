"""`eti reproduce`."""

import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from eti_core.errors import EtiError
from eti_core.reproduction.steps import Steps
from etl.console.progress import note
from jobs.cli.abstracts import latest_texts
from jobs.cli.options import Jobs, Models
from jobs.training import require_torch

if TYPE_CHECKING:
    from eti_core.corpora.standoff import AnnotatedText

app = typer.Typer(help="Run every experiment of a paper.", no_args_is_help=True)

# Our names for MLEE's splits, and those of its archive from within and from above its standoff folder.
LAYOUTS = (
    ("train", "devel", "test"),
    ("development/train", "development/test", "test/test"),
    ("standoff/development/train", "standoff/development/test", "standoff/test/test"),
)
STEPS = ".steps"
StepsFolder = Annotated[
    Path | None,
    typer.Option(metavar="DIR", file_okay=False, help=f"Keeps finished steps, in place of OUT/{STEPS}."),
]


@app.command()
def triggers(
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="Gets triggers.md, triggers.json and plots.")
    ],
    corpus: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="MLEE: holds train, devel and test.")
    ] = Path("data/mlee"),
    abstracts: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT", help="Unlabelled Medline, for Tables 6, 7 and 9. Can be repeated."),
    ] = None,
    general_vectors: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", exists=True, dir_okay=False, help="word2vec or GloVe text, or .gz, for Table 8."
        ),
    ] = None,
    general_name: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What the report calls them, if not the file's name.")
    ] = None,
    epochs: Annotated[int, typer.Option(min=1, help="For the vectors of each vocabulary in Table 7.")] = 2,
    topic_abstracts: Annotated[int, typer.Option(min=10, help="How many abstracts LDA is given.")] = 10_000,
    steps: StepsFolder = None,
    models: Models = None,
) -> None:
    """Run the experiments of Zhou et al. (2014) on event triggers. Repeat the command to resume."""
    from eti_core.reproduction.triggers.experiments import Inputs, Plan, run_experiments
    from eti_core.reproduction.triggers.medline import Abstracts
    from eti_core.reproduction.triggers.report import write_report
    from eti_core.reproduction.triggers.results import summarize
    from eti_core.reproduction.triggers.topics import TopicSettings
    from etl.readers.inputs import find_inputs

    _require_corpora("triggers", {"corpus": corpus})
    train, devel, test = _read_splits(corpus)
    if files := find_inputs(abstracts or []):
        require_torch("embeddings")
    else:
        note("Without --abstracts, Tables 6, 7 and 9 are not run.")
    if not general_vectors:
        note("Without --general-vectors, Table 8 is not run.")
    inputs = Inputs(
        [*train, *devel],
        test,
        Bundle.open(models),
        Abstracts([file.md5() for file in files], lambda: latest_texts(files)) if files else None,
        general_vectors,
        general_name or (general_vectors.name if general_vectors else None),
    )
    out.mkdir(parents=True, exist_ok=True)
    plan = Plan(epochs, TopicSettings(topic_abstracts))
    done = run_experiments(inputs, plan, _open_steps(steps, out))

    options = [
        ("out", out),
        ("corpus", corpus),
        *(("abstracts", location) for location in abstracts or []),
        *([("epochs", epochs), ("topic-abstracts", topic_abstracts)] if files else []),
        ("general-vectors", general_vectors),
        ("general-name", general_name),
        ("models", models),
    ]
    command = " \\\n  ".join(["eti reproduce triggers", *_as_typed(options)])
    print(f"Wrote {write_report({'command': command, **summarize(done)}, out)}.")


@app.command()
def connectives(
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

    _require_corpora("connectives", {"corpus": corpus, "source": source})
    ours, theirs = (Domain(identify(folder), read_discourse(folder)) for folder in (corpus, source))
    bundle = Bundle.open(models)
    out.mkdir(parents=True, exist_ok=True)
    results = run_experiments(ours, theirs, umls, bundle, _open_steps(steps, out), jobs or -1)

    options = {"out": out, "corpus": corpus, "source": source, "umls": umls, "models": models}
    command = " ".join(["eti reproduce connectives", *_as_typed(options.items())])
    print(f"Wrote {write_report({'command': command, **results}, out)}.")


def _read_splits(corpus: Path) -> list[list["AnnotatedText"]]:
    from eti_core.corpora.standoff import read_corpus

    layout = next((names for names in LAYOUTS if all((corpus / name).is_dir() for name in names)), None)
    if not layout:
        raise EtiError(f"{corpus} has no folders train, devel and test: name MLEE's folder with --corpus")
    splits = [read_corpus(corpus / name) for name in layout]
    for name, texts in zip(layout, splits, strict=True):
        if not (any(text.triggers for text in texts) and any(text.entities for text in texts)):
            raise EtiError(f"{corpus / name} needs gold entities and triggers: add its .a1 and .a2 files")
    return splits


def _require_corpora(paper: str, folders: Mapping[str, Path]) -> None:
    """`folders` are by option. All that are missing are named at once."""
    if missing := {f"--{option}": str(folder) for option, folder in folders.items() if not folder.is_dir()}:
        raise EtiError(
            f"there is no folder {' or '.join(missing.values())}. ETI comes without corpora: get them as "
            f"docs/reproduction/{paper}.md says, and name yours with {' and '.join(missing)}"
        )


def _open_steps(folder: Path | None, out: Path) -> Steps:
    return Steps(folder or out / STEPS, lambda name: note(f"{name}…"))


def _as_typed(options: Iterable[tuple[str, object]]) -> list[str]:
    """Those that were given, for the command that heads a report."""
    return [f"--{name} {shlex.quote(str(value))}" for name, value in options if value]

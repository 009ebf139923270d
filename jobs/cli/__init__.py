"""The `eti` command. Commands import what they need when they run, so that `--help` is quick."""

import typer

from jobs.cli import (
    annotate,
    benchmark,
    connectives,
    embeddings,
    events,
    neighbours,
    parser,
    pictures,
    reproduce_connectives,
    reproduce_triggers,
    senses,
    triggers,
    warehouse,
)
from jobs.cli.options import run_app

app = typer.Typer(
    help="Medline in, tables of biomedical events out.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.add_typer(warehouse.app)
app.add_typer(pictures.app)
app.command()(annotate.annotate)
app.command()(neighbours.neighbours)
app.command()(benchmark.benchmark)

train = typer.Typer(help="Replace one model of a bundle.", no_args_is_help=True)
train.command("parser")(parser.train)
train.command("embeddings")(embeddings.train)
train.command("triggers")(triggers.train)
train.command("events")(events.train)
train.command("connectives")(connectives.train)
app.add_typer(train, name="train")

evaluate = typer.Typer(help="Score a model on a labelled corpus.", no_args_is_help=True)
evaluate.command("parser")(parser.evaluate)
evaluate.command("entities")(parser.evaluate_entities)
evaluate.command("triggers")(triggers.evaluate)
evaluate.command("events")(events.evaluate)
evaluate.command("connectives")(connectives.evaluate)
evaluate.command("senses")(senses.evaluate)
evaluate.command("phrases")(connectives.evaluate_phrases)
app.add_typer(evaluate, name="evaluate")

reproduce = typer.Typer(help="Run every experiment of a paper.", no_args_is_help=True)
reproduce.command("triggers")(reproduce_triggers.reproduce)
reproduce.command("connectives")(reproduce_connectives.reproduce)
app.add_typer(reproduce, name="reproduce")


def main(args: list[str] | None = None) -> None:
    run_app(app, args, "eti")

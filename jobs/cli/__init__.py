"""The `eti` command. Commands import what they need when they run, so that `--help` is quick."""

import typer

from jobs.cli import annotate, connectives, embeddings, parser, triggers, warehouse
from jobs.cli.options import run_app

app = typer.Typer(
    help="Medline in, tables of biomedical events out.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
app.add_typer(warehouse.app)
app.command()(annotate.annotate)

train = typer.Typer(help="Replace one model of a bundle.", no_args_is_help=True)
train.command("parser")(parser.train)
train.command("embeddings")(embeddings.train)
train.command("triggers")(triggers.train)
train.command("connectives")(connectives.train)
app.add_typer(train, name="train")

evaluate = typer.Typer(help="Score a model on a labelled corpus.", no_args_is_help=True)
evaluate.command("parser")(parser.evaluate)
evaluate.command("entities")(parser.evaluate_entities)
evaluate.command("triggers")(triggers.evaluate)
evaluate.command("connectives")(connectives.evaluate)
evaluate.command("phrases")(connectives.evaluate_phrases)
app.add_typer(evaluate, name="evaluate")


def main(args: list[str] | None = None) -> None:
    run_app(app, args, "eti")

"""`eti train`."""

import typer

from jobs.cli import (
    embeddings,
    train_claims,
    train_connectives,
    train_events,
    train_names,
    train_parser,
    vocabulary,
)

app = typer.Typer(help="Replace one model of a bundle.", no_args_is_help=True)
app.command("embeddings")(embeddings.train)
app.command("parser")(train_parser.train)
app.command("vocabulary")(vocabulary.train)
app.command("names")(train_names.names)
app.command("grounding")(train_names.grounding)
app.command("claims")(train_claims.train)
app.command("triggers")(train_events.triggers)
app.command("events")(train_events.events)
app.command("connectives")(train_connectives.train)

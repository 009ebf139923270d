"""`eti train parser`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from etl.console.progress import note
from jobs.cli.abstracts import Abstracts, count_vectors, sources_of
from jobs.cli.options import BundleOut, Corpora, Models, Steps
from jobs.training import report_trained, require_torch


def train(
    corpora: Corpora,
    out: BundleOut,
    abstracts: Abstracts = None,
    parser: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="An installed spaCy pipeline, in place of training the syntax."),
    ] = None,
    tags: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FOLDER",
            exists=True,
            file_okay=False,
            help="Words with part-of-speech tags alone, such as GENIA's. Can be repeated.",
        ),
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Train the bundle's syntax further, in place of a new one.")
    ] = False,
    steps: Steps = None,
    models: Models = None,
) -> None:
    """Train syntax on CoNLL-U and, given standoff or IOB corpora too, names on those."""
    require_torch("the entity tagger")
    from eti_core.corpora.conllu import read_treebank
    from eti_core.corpora.genia import read_tagged
    from eti_core.names.training import read_entities, train_names
    from eti_core.syntax.training import WORKSPACE, adopt_pipeline, train_parser
    from etl.readers.inputs import find_inputs

    if parser and (tags or resume):
        raise EtiError("--parser takes a pipeline as it is, so it cannot go with --tags or --resume")
    tagged = [sentence for folder in tags or [] for sentence in read_tagged(folder)]
    treebanks = {corpus: found for corpus in corpora if (found := read_treebank(corpus))}
    labelled = {corpus: read_entities(corpus) for corpus in corpora if corpus not in treebanks}
    if not (treebanks or parser):
        raise EtiError(
            "give a --corpus of .conllu files to train the syntax on, or a spaCy pipeline as --parser"
        )
    files, adopted = find_inputs(abstracts or []), adopt_pipeline(parser) if parser else None
    bundle, vectors = Bundle.for_training(out, models), count_vectors(files)
    if not adopted:
        note(f"Training the tagger and the dependency parser, with checkpoints in {out / WORKSPACE}…")
    articles = list(chain(*treebanks.values()))
    sources = sources_of([*treebanks, *(tags or [])], vectors)
    bundle = train_parser(bundle, articles, vectors, sources, adopted, steps, tagged, resume)
    if labelled:
        note("Training the entity tagger…")
        bundle = train_names(bundle, [*labelled.values()], vectors, sources_of(labelled, vectors), steps)
    report_trained(bundle, "parser")

"""`eti annotate`: text files in, annotation files out, without Spark."""

from enum import StrEnum
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from eti_core.bundle import TRIAL, Bundle, trial_of
from eti_core.errors import EtiError
from etl.torchless import without_torch
from jobs.cli.options import Models, report_notices
from jobs.cli.predictions import check_output_folder, pubtator_names, write_files

FILES_PER_BATCH = 100


class Format(StrEnum):
    STANDOFF = "standoff"
    PIPE = "pipe"
    CONLLU = "conllu"
    PUBTATOR = "pubtator"


def annotate(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="PATH",
            exists=True,
            help="A folder of NAME.txt files, or one file. With --format pubtator, PubTator files too.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", file_okay=False, help="The folder to write into.")],
    format: Annotated[
        Format,
        typer.Option(
            help="NAME.a1 and NAME.a2; NAME.pipe in BioDRB's columns; NAME.conllu; or NAME.pubtator."
        ),
    ] = Format.STANDOFF,
    gold_entities: Annotated[
        bool, typer.Option("--gold-entities", help="Take each text's entities from NAME.a1, or NAME.ann.")
    ] = False,
    models: Models = None,
) -> None:
    """Annotate text files, without Spark."""
    with without_torch():
        import_module("spacy")
    if format != Format.PUBTATOR:
        count = _annotate_texts(source, out, format, gold_entities, models)
    elif gold_entities:
        raise EtiError("--format pubtator finds its own mentions: leave out --gold-entities")
    else:
        count = _annotate_records(source, out, models)
    print(f"Annotated {count:,} texts into {out}.")


def _annotate_texts(source: Path, out: Path, format: Format, gold_entities: bool, models: Path | None) -> int:
    from eti_core.annotation import Annotator
    from eti_core.corpora.standoff import AnnotatedText, read_annotated
    from eti_core.corpora.texts import text_files
    from eti_core.learning.progress import progress

    paths = text_files(source) if source.is_dir() else [source]
    check_output_folder(out, paths[0].parent)
    suffixes = {path: [_entity_suffix(path)] if gold_entities else [] for path in paths}

    bundle = Bundle.open(models)
    report_notices(bundle)
    annotator = Annotator(bundle, gold_entities)
    run = getattr(annotator, format)
    with trial_of(bundle):
        run([AnnotatedText("trial", TRIAL, [], [])])
    for start in progress(range(0, len(paths), FILES_PER_BATCH), "Annotating"):
        batch = paths[start : start + FILES_PER_BATCH]
        write_files(run([read_annotated(path, suffixes[path]) for path in batch]), out)
    return len(paths)


def _annotate_records(source: Path, out: Path, models: Path | None) -> int:
    from eti_core.annotation import Annotator
    from eti_core.claims.by_abstract import format_claimed
    from eti_core.corpora.pubtator import pubtator_files, read_records
    from eti_core.learning.progress import progress

    paths = sorted({*pubtator_files(source), *source.glob("*.txt")}) if source.is_dir() else [source]
    if not paths:
        raise EtiError(f"{source} holds no .txt file and no PubTator file")
    names = pubtator_names(paths, out)
    bundle = Bundle.open(models)
    bundle.require("vocabulary")
    report_notices(bundle)
    annotator, count = Annotator(bundle), 0
    for start in progress(range(0, len(paths), FILES_PER_BATCH), "Annotating"):
        files = {names[path]: read_records(path) for path in paths[start : start + FILES_PER_BATCH]}
        found = iter(annotator.claims([text for texts in files.values() for text in texts]))
        write_files({name: format_claimed(islice(found, len(texts))) for name, texts in files.items()}, out)
        count += sum(map(len, files.values()))
    return count


def _entity_suffix(path: Path) -> str:
    for suffix in (".a1", ".ann"):
        if path.with_suffix(suffix).exists():
            return suffix
    raise EtiError(f"--gold-entities needs a .a1 or .ann file beside each text, and {path} has none")

"""`eti train names` and `eti train grounding`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from eti_core.bundle import Bundle
from eti_core.corpora.sources import MEDLINE, identify
from eti_core.errors import EtiError
from etl.console.progress import note
from jobs.cli.abstracts import Abstracts, count_vectors, sources_of, texts_of
from jobs.cli.options import BundleOut, HeldOut, Models, Steps, file_or_folder
from jobs.training import report_trained, require_torch

if TYPE_CHECKING:
    from eti_core.corpora.standoff import AnnotatedText
    from etl.readers.inputs import InputFile

Corpora = Annotated[
    list[Path], file_or_folder("--corpus", "A corpus's folder, or a PubTator file. Can be repeated.")
]
Read = dict[Path, "list[AnnotatedText]"]


def names(
    corpora: Corpora,
    out: BundleOut,
    abstracts: Abstracts = None,
    held_out: HeldOut = None,
    steps: Steps = None,
    models: Models = None,
) -> None:
    """Train the tagger of entities and mentions, and the grounding too if the corpora have identifiers."""
    require_torch("the entity tagger")
    from eti_core.names.tagger import MODEL, EntityTagger
    from eti_core.names.tagger_training import vectors_of
    from eti_core.names.training import check_corpora, is_of_mentions, train_names
    from etl.readers.inputs import find_inputs

    read, files = _read(corpora, held_out or []), find_inputs(abstracts or [])
    labelled = _whole_corpora(read)
    check_corpora(labelled)
    if not any(map(is_of_mentions, labelled)):
        note("No corpus is in PubTator's or DrugProt's format, so this tagger will leave `mentions` empty.")
    bundle = Bundle.for_training(out, models)
    own = dict.fromkeys(text.text for corpus in labelled for text in corpus)
    vectors = count_vectors(files, own) if files else vectors_of(EntityTagger.load(bundle))
    bundle = train_names(bundle, labelled, vectors, sources_of(read, vectors), steps)
    report_trained(bundle, MODEL)
    if (identified := _with_identifiers(read)) and bundle.has("vocabulary"):
        _train_grounding(bundle, identified, files)


def grounding(
    corpora: Corpora,
    out: BundleOut,
    abstracts: Abstracts = None,
    held_out: HeldOut = None,
    models: Models = None,
) -> None:
    """Train only the model that chooses each mention's identifier, on PubTator files."""
    from etl.readers.inputs import find_inputs

    if not (identified := _with_identifiers(_read(corpora, held_out or []))):
        raise EtiError("no --corpus has identifiers to learn from: give PubTator files that do")
    files = find_inputs(abstracts or [])
    _train_grounding(Bundle.for_training(out, models), identified, files)


def _read(corpora: Sequence[Path], held_out: Sequence[Path]) -> Read:
    from eti_core.names.training import read_entities, without

    unwanted = [text for path in held_out for text in read_entities(path)]
    read = {path: without(read_entities(path), unwanted) for path in corpora}
    for path, corpus in read.items():
        if not any(text.entities for text in corpus):
            raise EtiError(f"--hold-out leaves nothing of {path} to learn from")
    return read


def _whole_corpora(read: Read) -> "list[list[AnnotatedText]]":
    """Folders that are parts of one corpus, as `mlee/train` and `mlee/devel` are, are labelled alike."""
    corpora: dict[object, list[AnnotatedText]] = {}
    for path, texts in read.items():
        parts = len(Path(identify(path).part).parts) if path.is_dir() else 0
        corpora.setdefault(path.resolve().parents[parts - 1] if parts else path, []).extend(texts)
    return list(corpora.values())


def _with_identifiers(read: Read) -> Read:
    return {path: corpus for path, corpus in read.items() if any(any(t.concepts.values()) for t in corpus)}


def _train_grounding(bundle: Bundle, corpora: Read, files: Sequence["InputFile"]) -> None:
    from eti_core.names.grounding.model import MODEL
    from eti_core.names.grounding.training import train_grounding

    note("Training the grounding…")
    sources = [*map(identify, corpora), *([MEDLINE] if files else [])]
    report_trained(train_grounding(bundle, list(corpora.values()), sources, texts_of(files)), MODEL)

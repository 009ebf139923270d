"""How the shipped bundle is made: `eti` commands, in order."""

from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]
"""What follows `eti`. A `Path` is an input, and is relative to the folder of data."""
BUNDLE = "BUNDLE"
SCRATCH = "SCRATCH"
"""Stands for a folder that lasts until its step has finished, or its inputs have changed."""


@dataclass(frozen=True)
class Step:
    name: str
    commands: list[Command]
    makes: tuple[str, ...] = ()
    """The models that it trains."""
    after: tuple[str, ...] = ()
    """The steps whose models it reads."""
    code: tuple[str, ...] = ()
    """The parts of `eti_core` that have its settings and features, beyond those of the steps before."""


ABSTRACTS = Path("medline/abstracts")
TEST_SETS = "concepts/biored/Test.PubTator", "concepts/drugprot/development"
NAMES = (
    *("mlee/train", "mlee/devel", "cg/train", "events/pc/train", "events/epi/train"),
    *("entities/anatem/train", "entities/bc2gm", "entities/linnaeus"),
    *("concepts/biored/Train.PubTator", "concepts/bc5cdr", "concepts/bioid", "concepts/drugprot/training"),
    *("concepts/gnormplus", "concepts/ncbi-disease", "concepts/nlm-chem", "concepts/nlm-gene"),
    *("concepts/s800", "concepts/tmvar3"),
)
MORE_EVENTS = (
    *("cg/train", "events/ge13/train", "events/epi/train", "events/pc/train"),
    *("events/id/train", "events/id/devel"),
)
CLAIMS = (
    *("concepts/biored/Train.PubTator", "concepts/biored/Dev.PubTator"),
    *("concepts/bc5cdr", "concepts/drugprot/training"),
)
ORTHOLOGS = (
    "vocabulary-samples/Mus_musculus.gene_info.gz",
    "vocabulary-samples/homologene.tsv.gz",
    "vocabularies/genes/hgnc_entries.tsv.gz",
)
ENTITIES = "--gold-entities", "--own-entities"
DATES = (
    *("HGNC=2024", "NCBI-Gene=2022", "MGI=2024", "FamPlex=2024", "Gilda=2024"),
    *("NCBI-Taxonomy=2013", "Cellosaurus=2026", "ChEBI=2024-01 (synonyms 2013)"),
)
"""Those of the shipped vocabulary's files that state none. Change them for other downloads."""


def recipe(trial: bool = False) -> list[Step]:
    return [*_training(trial), *_scoring(trial)]


def _training(trial: bool) -> list[Step]:
    updates, epochs = (["--steps=60"], ["--epochs=1"]) if trial else ([], [])
    # Embeddings read tokens alone, which no weights affect, so the parser in the package serves here.
    embeddings: list[Command] = [
        ["ingest", ABSTRACTS, "--out", SCRATCH],
        ["parse", SCRATCH],
        _train("embeddings", "--warehouse", SCRATCH, *epochs),
    ]
    networks: Command = ["--abstracts", ABSTRACTS, *updates]
    parser = _train("parser", *_each("--corpus", "craft/train"), *_each("--tags", "genia"), *networks)
    vocabulary = _train("vocabulary", *_each("--source", "vocabularies"), *(f"--date={d}" for d in DATES))
    held_out = _each("--hold-out", "mlee/test", "concepts/biored/Dev.PubTator", *TEST_SETS)
    names = _train("names", *_each("--corpus", *NAMES), *held_out, *networks)
    events = [*_each("--corpus", "mlee/train", "mlee/devel"), *_each("--merge", *MORE_EVENTS), "--vary"]
    connectives = _train("connectives", *_each("--corpus", "biodrb"))
    claims = _train("claims", *_each("--corpus", *CLAIMS), *_each("--hold-out", *TEST_SETS))
    return [
        Step("embeddings", embeddings, ("embeddings",), code=("embeddings", "models/parser/spacy/tokenizer")),
        Step("parser", [parser], ("parser",), code=("syntax", "corpora", "learning", "parses")),
        Step("vocabulary", [vocabulary], ("vocabulary",), code=("vocabulary", "learning/hashing.py")),
        Step("names", [names], ("names", "grounding"), ("parser", "vocabulary"), ("names",)),
        Step("triggers", [_train("triggers", *events)], ("triggers",), ("names", "embeddings"), ("events",)),
        Step("events", [_train("events", *events)], ("events",), ("triggers",)),
        Step("connectives", [connectives], ("connectives", "senses"), ("names",), ("discourse",)),
        Step("claims", [claims], ("claims",), ("events",), ("claims",)),
    ]


def _scoring(trial: bool) -> list[Step]:
    orthologs = _each("--orthologs", *ORTHOLOGS)
    return [
        _score("parser", "craft/dev"),
        _score("entities", "mlee/test", after="names"),
        _score("mentions", "concepts/biored/Dev.PubTator", *orthologs, after="names"),
        _score("mentions", "concepts/biored/Test.PubTator", *orthologs, after="names"),
        _score("claims", "concepts/biored/Test.PubTator", *orthologs),
        _score("claims", "concepts/drugprot/development"),
        *(_score(model, "mlee/test", whose) for model in ("triggers", "events") for whose in ENTITIES),
        *(_score("events", f"events/{corpus}/devel", "--core") for corpus in ("ge13", "epi")),
        _score("connectives", "biodrb", *(["--jobs=1"] if trial else [])),
        _score("senses", "biodrb", after="connectives"),
        _score("phrases", "craft/dev", after="connectives"),
    ]


def _train(model: str, *options: str | Path) -> Command:
    return ["train", model, "--out", BUNDLE, *options]


def _score(what: str, corpus: str, *options: str | Path, after: str | None = None) -> Step:
    flags = [flag for flag in ENTITIES if flag in options]
    command: Command = ["evaluate", what, "--corpus", Path(corpus), *options, "--models", BUNDLE, "--record"]
    return Step(" ".join(["score", what, "on", corpus, *flags]), [command], after=(after or what,))


def _each(flag: str, *paths: str) -> Command:
    return [word for path in paths for word in (flag, Path(path))]

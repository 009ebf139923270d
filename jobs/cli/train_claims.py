"""`eti train claims`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from eti_core.errors import EtiError
from etl.console.progress import note
from jobs.cli.options import BundleOut, HeldOut, Models, file_or_folder
from jobs.training import report_trained, require_torch

if TYPE_CHECKING:
    from eti_core.claims.training.corpus import Read
    from eti_core.corpora.relations import RelatedText

Corpora = Annotated[
    list[Path],
    file_or_folder("--corpus", "A PubTator file, a folder of them, or DrugProt's folder. Can be repeated."),
]
_MODELS_BELOW = ("parser", "names", "embeddings", "triggers", "events")


def train(corpora: Corpora, out: BundleOut, held_out: HeldOut = None, models: Models = None) -> None:
    """Train the model of claims on corpora with the relations of BioRED, BC5CDR and DrugProt."""
    require_torch("the model of claims")
    from eti_core.claims.model import FEATURE_VERSION, MODEL
    from eti_core.claims.pairs.scheme import ANSWERS
    from eti_core.claims.training.corpus import labelled_parts
    from eti_core.claims.training.fitting import PairSettings, train_pairs
    from eti_core.claims.training.invented import invent
    from eti_core.names.tagger import EntityTagger

    texts = _read_corpora(corpora, held_out or [])
    bundle, settings = Bundle.for_training(out, models), PairSettings()
    read, vectors = _reader(bundle), EntityTagger.load(bundle)
    note("Finding mentions and events…")
    real = [part for corpus in texts for part in labelled_parts(corpus, read, vectors)]
    if all(part.is_by_sentence for part in real):
        raise EtiError(f"the names model in {bundle.path} finds no pairs of mentions in these corpora")
    annotated = [text for corpus in texts for text, _ in corpus]
    sentences = invent(annotated, min(settings.invented, 10 * len(annotated)))
    model = train_pairs(real, list(labelled_parts(sentences, read, vectors)), settings, note)
    bundle = bundle.with_model(
        MODEL,
        model.save,
        feature_version=FEATURE_VERSION,
        depends_on=[name for name in _MODELS_BELOW if bundle.has(name)],
        labels=ANSWERS,
        training_data=[identify(corpus) for corpus in corpora],
        details={"settings": asdict(settings)},
    )
    report_trained(bundle, MODEL)


def _read_corpora(paths: Sequence[Path], held_out: Sequence[Path]) -> "list[list[RelatedText]]":
    from eti_core.claims.pairs.scheme import RELATED
    from eti_core.claims.training.corpus import questions_of
    from eti_core.corpora.relations import read_relations
    from eti_core.names.training import read_entities, without

    unwanted, corpora = [text for path in held_out for text in read_entities(path)], []
    for path in paths:
        if not questions_of(corpus := read_relations(path)):
            raise EtiError(f"{path} has none of the types of relation of BioRED, BC5CDR or DrugProt")
        kept = {text.name for text in without([text for text, _ in corpus], unwanted)}
        if not questions_of(corpus := [related for related in corpus if related.text.name in kept]):
            raise EtiError(f"--hold-out leaves nothing of {path} to learn from")
        corpora.append(corpus)
    if not any(RELATED in questions_of(corpus) for corpus in corpora):
        raise EtiError(f"one --corpus must have BioRED's types of relation: {', '.join(RELATED.answers)}")
    return corpora


def _reader(bundle: Bundle) -> "Read":
    """Runs the layers below that of claims."""
    from eti_core.claims.evidence import Evidence
    from eti_core.documents import Document
    from eti_core.layers import LAYERS
    from eti_core.parses.batch import Batch
    from eti_core.pipeline import run_layers

    below = next(layer.below for layer in LAYERS if layer.name == "claims")
    steps = {layer: layer.load(bundle) for layer in LAYERS if layer.name in below}

    def read(documents: Sequence[Document]) -> Evidence:
        batch = Batch(documents)
        run_layers(steps, batch)
        return Evidence.of(batch)

    return read

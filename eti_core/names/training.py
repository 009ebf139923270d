"""Train the tagger on labelled corpora, and store it in a bundle."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from eti_core.bundle import Bundle
from eti_core.corpora.drugprot import read_drugprot
from eti_core.corpora.iob import read_iob
from eti_core.corpora.pubtator import pubtator_files, read_pubtator
from eti_core.corpora.sources import Source
from eti_core.corpora.standoff import AnnotatedText, as_documents, mention_table, read_corpus
from eti_core.errors import EtiError
from eti_core.names.hints import Reading
from eti_core.names.labelled import LabelledCorpus
from eti_core.names.model import vocabulary_of
from eti_core.names.swapping import Swapper
from eti_core.names.tagger import FEATURE_VERSION, MODEL
from eti_core.names.tagger_training import EntitySettings, train_entities
from eti_core.names.texts import Texts
from eti_core.parses import Parses
from eti_core.syntax.model import Syntax
from eti_core.syntax.word_vectors import WordVectors
from eti_core.vocabulary.model import Vocabulary

Corpus = Sequence[AnnotatedText]


def read_entities(path: Path) -> list[AnnotatedText]:
    """PubTator's format is told by a file's first line, and the others by the names of the files."""
    if path.is_file() or pubtator_files(path):
        corpus = read_pubtator(path)
    else:
        corpus = read_drugprot(path) or read_iob(path) or read_corpus(path)
    if not any(text.entities for text in corpus):
        raise EtiError(f"{path} has no entity to learn from")
    return corpus


def without(corpus: Corpus, held_out: Corpus) -> list[AnnotatedText]:
    """Corpora are built from each other's abstracts, which they name by PMID."""
    names = {text.name.removeprefix("PMID-") for text in held_out}
    return [text for text in corpus if text.name.removeprefix("PMID-") not in names]


def is_of_mentions(corpus: Corpus) -> bool:
    return any(text.concepts for text in corpus)


def check_corpora(corpora: Sequence[Corpus]) -> None:
    if all(map(is_of_mentions, corpora)):
        raise EtiError(
            "the tagger also finds the entities of events, so add a --corpus of those, "
            "in standoff or IOB, such as Cancer Genetics"
        )


def train_names(
    bundle: Bundle,
    corpora: Sequence[Corpus],
    vectors: WordVectors,
    sources: Sequence[Source],
    steps: int | None = None,
) -> Bundle:
    """No new parser or vocabulary makes it stale: it reads words, and of known names only their types."""
    check_corpora(corpora)
    syntax, vocabulary = Syntax.load(bundle), vocabulary_of(bundle)
    settings = EntitySettings(steps=steps or EntitySettings.steps)
    labelled = [label(corpus, Parses(syntax.parse(as_documents(corpus))), vocabulary) for corpus in corpora]
    swapper = Swapper(vocabulary, corpora, syntax.nlp.tokenizer) if vocabulary else None
    tagger = train_entities(labelled, vectors, settings, swapper)
    return Bundle.open(bundle.path).with_model(
        MODEL,
        tagger.save,
        feature_version=FEATURE_VERSION,
        labels=[*tagger.types, *tagger.mention_types],
        training_data=sources,
        details={"entities": asdict(settings)},
    )


def label(corpus: Corpus, parses: Parses, vocabulary: Vocabulary | None) -> LabelledCorpus:
    reading = Reading.of(parses, Texts(as_documents(corpus), parses), vocabulary)
    return LabelledCorpus.of(
        parses, reading, mention_table([text.entities for text in corpus]), is_of_mentions(corpus)
    )

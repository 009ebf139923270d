"""Entities and triggers as the bundle would find them in text that it has not seen."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from eti_core.corpora.standoff import as_documents, mention_table
from eti_core.documents import Document
from eti_core.errors import EtiError
from eti_core.events.model import with_stand_ins
from eti_core.events.training.corpus import TrainingCorpus
from eti_core.events.training.mixture import VARIED, Mixture
from eti_core.events.triggers.model import TriggerModel
from eti_core.events.triggers.training import held_out_triggers
from eti_core.names.hints import Reading
from eti_core.names.labelled import LabelledCorpus
from eti_core.names.model import NameModel
from eti_core.names.network import Shape
from eti_core.names.tagger_training import EntitySettings, train_entities, vectors_of
from eti_core.names.texts import Texts
from eti_core.parses import Parses
from eti_core.tables import ENTITIES

FOLDS = 3
EPOCHS = 8
MIN_STEPS, MAX_STEPS = 150, 800
SMALL = Shape(hidden_width=64, dropout=0.25)
# The same texts with some entities, and the triggers that were found with those.
View = tuple[Parses, pa.Table]


def held_out_views(
    names: NameModel,
    triggers: TriggerModel,
    corpus: TrainingCorpus,
    parsed: Parses,
    report: Callable[[str], None],
) -> list[View]:
    """The texts with their gold entities and, if the tagger knows most of their types, predicted ones.

    `parsed` has the entities of the bundle's own tagger.
    """
    mixture = corpus.mixture
    gold = parsed.with_entities(mention_table([text.entities for text in mixture.given]))
    views = [gold]
    if 2 * np.isin(gold.entities["type"].to_pylist(), names.tagger.types).sum() > len(gold.entities):
        views.append(with_stand_ins(predicted_entities(names, mixture, gold, parsed), corpus.grammar))
    try:
        labels = mention_table([text.triggers for text in mixture.texts])
        found = held_out_triggers(triggers, gold, labels, views, mixture.silence)
    except EtiError:
        report("The corpus is too small to hold triggers out, so the events' confidence will be too high.")
        found = [triggers.propose(view) for view in views]
    return list(zip(views, found, strict=True))


def predicted_entities(names: NameModel, mixture: Mixture, gold: Parses, parsed: Parses) -> Parses:
    """Texts that have too few types of entity to train a tagger keep those of the bundle's."""
    own = mixture.sources[0].scope
    whole = [
        not source.is_merged
        or bool(own and source.scope and source.corpus != VARIED and source.scope.has_most_entities_of(own))
        for source in mixture.sources
    ]
    numbers, others = np.flatnonzero(whole).tolist(), np.flatnonzero(np.logical_not(whole)).tolist()
    documents = as_documents(mixture.texts)
    found = held_out_entities(names, [documents[number] for number in numbers], gold)
    return Parses(gold.sentences, pa.concat_tables([found, parsed.select(others).entities]))


def held_out_entities(names: NameModel, documents: Sequence[Document], parses: Parses) -> pa.Table:
    """What short-trained taggers find in these documents, having learned from the entities of the others.

    The bundle's own tagger may have learned these very texts, and would make too few mistakes in them.
    """
    found, vectors = [parses.entities.slice(0, 0)], vectors_of(names.tagger)
    for fold in range(FOLDS):
        seen = [document for number, document in enumerate(documents) if number % FOLDS != fold]
        if len((others := parses.select([document.pmid for document in seen])).entities):
            steps = EPOCHS * len(others.words) // EntitySettings.tokens_per_batch + 1
            settings = EntitySettings(min(max(steps, MIN_STEPS), MAX_STEPS), learning_rate=0.015, shape=SMALL)
            reading = Reading.of(others, Texts(seen, others), names.vocabulary)
            tagger = train_entities([LabelledCorpus.of(others, reading, others.entities)], vectors, settings)
            found.append(
                NameModel(tagger, names.vocabulary).predict(documents[fold::FOLDS], parses)[ENTITIES]
            )
    return pa.concat_tables(found)

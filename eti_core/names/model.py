"""The `names` layer's models at work: the tagger, the vocabulary and the grounding."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa

from eti_core.bundle import Bundle
from eti_core.documents import Document, in_batches
from eti_core.legacy import entities as legacy
from eti_core.names.agreement import Agreement, Beliefs, agree
from eti_core.names.corrections import (
    with_amyloid_beta,
    with_pathogens,
    with_silenced,
    without_affixes,
    without_lookalikes,
)
from eti_core.names.entities import entity_table, with_diseases, with_molecules
from eti_core.names.grounding import model as grounding
from eti_core.names.hints import Reading
from eti_core.names.mentions import mention_table
from eti_core.names.sites import SITE, with_sites
from eti_core.names.tagger import EntityTagger
from eti_core.names.terms import with_terms
from eti_core.names.texts import Texts
from eti_core.parses import Parses
from eti_core.syntax.passages import split_passages
from eti_core.tables import ENTITIES, MENTIONS, Table
from eti_core.vocabulary import model as vocabularies


@dataclass(frozen=True)
class NameModel:
    tagger: EntityTagger
    vocabulary: vocabularies.Vocabulary | None = None
    grounder: grounding.Grounder | None = None
    agreement: Agreement = field(default_factory=Agreement)

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        vocabulary = vocabulary_of(bundle)
        grounder = (
            grounding.Grounder.load(bundle, vocabulary)
            if vocabulary and bundle.has(grounding.MODEL)
            else None
        )
        return cls(EntityTagger.load(bundle), vocabulary, grounder)

    def predict(self, documents: Sequence[Document], parses: Parses) -> dict[Table, pa.Table]:
        """`documents` are sorted by `pmid`, and `parses` has their sentences."""
        batches = [
            self._predict(batch, parses.select([d.pmid for d in batch])) for batch in in_batches(documents)
        ]
        return dict(zip((ENTITIES, MENTIONS), map(pa.concat_tables, zip(*batches, strict=True)), strict=True))

    def _predict(self, documents: Sequence[Document], parses: Parses) -> tuple[pa.Table, pa.Table]:
        texts = Texts(documents, parses)
        reading = Reading.of(parses, texts, self.vocabulary)
        of_entities, of_mentions = self.tagger.tag(reading)
        if not self.tagger.reads_hints:
            passages = [(d, [passage.text for passage in split_passages(d)]) for d in documents]
            first, end, types = of_entities.best()
            return legacy.entity_table(
                passages, parses, first, end, np.array(of_entities.types)[types]
            ), MENTIONS.empty

        entity_beliefs = Beliefs(of_entities)
        entities = agree(parses, texts, entity_beliefs, self.agreement)
        if not of_mentions:
            return entity_table(parses, texts, entities), MENTIONS.empty
        mentions = agree(parses, texts, Beliefs(of_mentions), self.agreement)
        if self.vocabulary:
            mentions = without_affixes(mentions, parses, reading, self.vocabulary)
            mentions = with_amyloid_beta(with_pathogens(mentions, parses, reading), parses, texts)
            mentions = with_silenced(without_lookalikes(mentions, parses), parses, self.vocabulary)
            mentions = with_terms(mentions, parses, texts, reading, entity_beliefs)
        entities = with_molecules(entities, mentions, self.tagger.types)
        if SITE in self.tagger.types:
            entities = with_sites(with_diseases(entities, mentions, parses), parses)
        mention_rows = mention_table(parses, texts, mentions, entities, self.vocabulary, self.grounder)
        return entity_table(parses, texts, entities), mention_rows


def vocabulary_of(bundle: Bundle) -> vocabularies.Vocabulary | None:
    return vocabularies.Vocabulary.load(bundle) if bundle.has(vocabularies.MODEL) else None

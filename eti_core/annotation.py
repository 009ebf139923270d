"""Annotate text files, in the formats that the corpora and their scorers use."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from eti_core.bundle import TRIAL, Bundle, trial_of
from eti_core.claims.by_abstract import ClaimedText, Row
from eti_core.corpora import standoff
from eti_core.corpora.conllu import format_conllu
from eti_core.corpora.pipe import format_pipe
from eti_core.corpora.standoff import AnnotatedText, format_standoff, mentions_by_document
from eti_core.discourse.connectives.model import ConnectiveModel
from eti_core.discourse.senses.model import SenseModel
from eti_core.documents import Document, in_batches
from eti_core.events.further_entities import only_arguments, with_phrases
from eti_core.events.model import EventModel
from eti_core.events.triggers.model import TriggerModel
from eti_core.layers import EXTRACT, LAYERS, Layer, Step
from eti_core.parser import Parser
from eti_core.parses import Parses
from eti_core.parses.batch import Batch
from eti_core.pipeline import run_layers
from eti_core.tables import CLAIMS, MENTIONS, TRIGGERS, Table

Files = dict[str, str]


class Annotator:
    """Each format's method returns the content of its files by name, and loads only the models it needs."""

    def __init__(self, bundle: Bundle, gold_entities: bool = False) -> None:
        self._bundle = bundle
        self._gold_entities = gold_entities
        self._parser = Parser.load(bundle)

    def parse(self, texts: Sequence[AnnotatedText]) -> Parses:
        parses = self._parser.parse(standoff.as_documents(texts))
        return _with_entities(texts, parses) if self._gold_entities else parses

    def events(self, texts: Sequence[AnnotatedText], parses: Parses) -> list[AnnotatedText]:
        """The same texts with the triggers and events that are found, and the entities they use."""
        proposals, phrases = self.event_model.propose(parses), self.event_model.grammar.further_entities
        if not (self._gold_entities and phrases):
            return self._with_events(texts, parses, proposals)
        widened = [with_phrases(text, phrases) for text in self.with_mentions(texts, parses, proposals)]
        parses = _with_entities(widened, parses)
        return list(map(only_arguments, self._with_events(widened, parses, proposals), texts))

    def triggers(self, parses: Parses) -> pa.Table:
        if self._bundle.has("events"):
            return self.event_model.predict(parses).triggers
        return self.trigger_model.predict(parses)

    def standoff(self, texts: Sequence[AnnotatedText]) -> Files:
        parses = self.parse(texts)
        if self._bundle.has("events"):
            return format_standoff(self.events(texts, parses))
        return format_standoff(self.with_mentions(texts, parses, self.triggers(parses)))

    def pipe(self, texts: Sequence[AnnotatedText]) -> Files:
        parses = self.parse(texts)
        connectives = self._connectives.predict(parses)
        if self._senses:
            connectives = self._senses.fill(parses, connectives)
        return {
            f"{text.name}.pipe": format_pipe(connectives.filter(pc.field("pmid") == n))
            for n, text in enumerate(texts)
        }

    def conllu(self, texts: Sequence[AnnotatedText]) -> Files:
        parses = self.parse(texts)
        return {f"{text.name}.conllu": format_conllu(parses.select([n])) for n, text in enumerate(texts)}

    def concepts(self, texts: Sequence[AnnotatedText]) -> list[AnnotatedText]:
        """The same texts with their rows of `mentions` for entities, and each span's identifiers."""
        return [found.text for found in self._claimed(texts, {})]

    def claims(self, texts: Sequence[AnnotatedText]) -> list[ClaimedText]:
        """As `concepts`, with the rows of `claims`. A bundle without that model finds none."""
        return self._claimed(texts, self._claim_steps)

    def _claimed(self, texts: Sequence[AnnotatedText], steps: Mapping[Layer, Step]) -> list[ClaimedText]:
        rows: dict[Table, list[list[Row]]] = {table: [[] for _ in texts] for table in (MENTIONS, CLAIMS)}
        for documents in in_batches(standoff.as_documents(texts)):
            tables = self._tables(documents, steps)
            for table, by_text in rows.items():
                for row in tables.get(table, table.empty).to_pylist():
                    by_text[row["pmid"]].append(row)
        return [
            ClaimedText.of(text.name, text.text, mentions, claims)
            for text, mentions, claims in zip(texts, rows[MENTIONS], rows[CLAIMS], strict=True)
        ]

    def _tables(self, documents: Sequence[Document], steps: Mapping[Layer, Step]) -> dict[Table, pa.Table]:
        tables = self._parser.tables(documents)
        return tables | run_layers(steps, Batch(documents, tables))

    def _with_events(
        self, texts: Sequence[AnnotatedText], parses: Parses, proposals: pa.Table
    ) -> list[AnnotatedText]:
        triggers, *tables = self.event_model.predict(parses, proposals)
        return standoff.with_events(self.with_mentions(texts, parses, triggers), *tables)

    def with_mentions(
        self, texts: Sequence[AnnotatedText], parses: Parses, triggers: pa.Table = TRIGGERS.empty
    ) -> list[AnnotatedText]:
        entities, found = (mentions_by_document(table, len(texts)) for table in (parses.entities, triggers))
        if self._gold_entities:
            entities = [sorted(text.entities) for text in texts]
        return [AnnotatedText(text.name, text.text, entities[n], found[n]) for n, text in enumerate(texts)]

    @cached_property
    def event_model(self) -> EventModel:
        model = EventModel.load(self._bundle, self.trigger_model)
        with trial_of(self._bundle):
            model.predict(self._trial)
        return model

    @cached_property
    def trigger_model(self) -> TriggerModel:
        model = TriggerModel.load(self._bundle)
        with trial_of(self._bundle):
            model.predict(self._trial)
        return model

    @cached_property
    def _claim_steps(self) -> dict[Layer, Step]:
        """The layers that lead from the parser's tables to claims."""
        [last] = (layer for layer in LAYERS if CLAIMS in layer.writes)
        needed = {last.name, *last.below} if self._bundle.has("claims") else set()
        steps = {x: x.load(self._bundle) for x in LAYERS if x.name in needed and x.stage == EXTRACT}
        with trial_of(self._bundle):
            self._tables([Document(0, TRIAL)], steps)
        return steps

    @cached_property
    def _trial(self) -> Parses:
        return self._parser.parse([Document(0, TRIAL)])

    @cached_property
    def _connectives(self) -> ConnectiveModel:
        return ConnectiveModel.load(self._bundle)

    @cached_property
    def _senses(self) -> SenseModel | None:
        return SenseModel.load(self._bundle) if self._bundle.has("senses") else None


def _with_entities(texts: Sequence[AnnotatedText], parses: Parses) -> Parses:
    return parses.with_entities(standoff.mention_table([text.entities for text in texts]))

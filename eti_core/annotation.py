"""Annotate text files, in the formats that the corpora and their scorers use."""

from collections.abc import Sequence
from functools import cached_property

from eti_core.bundle import Bundle
from eti_core.connectives.model import ConnectiveModel
from eti_core.corpora.conllu import format_conllu
from eti_core.corpora.pipe import format_pipe
from eti_core.corpora.standoff import (
    AnnotatedText,
    as_documents,
    format_standoff,
    mention_table,
    mentions_by_document,
)
from eti_core.parses import Parses
from eti_core.parsing.parser import Parser
from eti_core.triggers.model import TriggerModel

Files = dict[str, str]


class Annotator:
    """Each format's method returns the content of its files by name, and loads only the models it needs."""

    def __init__(self, bundle: Bundle, gold_entities: bool = False) -> None:
        self._bundle = bundle
        self._gold_entities = gold_entities
        self._parser = Parser.load(bundle)

    def parse(self, texts: Sequence[AnnotatedText]) -> Parses:
        parses = self._parser.parse(as_documents(texts))
        return (
            parses.with_entities(mention_table([text.entities for text in texts]))
            if self._gold_entities
            else parses
        )

    def mentions(self, texts: Sequence[AnnotatedText], triggers: bool = True) -> list[AnnotatedText]:
        """The same texts with the triggers that are found, and the entities that they were found with."""
        parses = self.parse(texts)
        entities = (
            [t.entities for t in texts]
            if self._gold_entities
            else mentions_by_document(parses.entities, len(texts))
        )
        found = (
            mentions_by_document(self._triggers.predict(parses), len(texts))
            if triggers
            else [[] for _ in texts]
        )
        return [
            AnnotatedText(text.name, text.text, *mentions)
            for text, *mentions in zip(texts, entities, found, strict=True)
        ]

    def standoff(self, texts: Sequence[AnnotatedText]) -> Files:
        return format_standoff(self.mentions(texts))

    def pipe(self, texts: Sequence[AnnotatedText]) -> Files:
        parses = self.parse(texts)
        return {
            f"{text.name}.pipe": format_pipe(self._connectives.predict(parses.select([n])))
            for n, text in enumerate(texts)
        }

    def conllu(self, texts: Sequence[AnnotatedText]) -> Files:
        parses = self.parse(texts)
        return {f"{text.name}.conllu": format_conllu(parses.select([n])) for n, text in enumerate(texts)}

    @cached_property
    def _triggers(self) -> TriggerModel:
        return TriggerModel.load(self._bundle)

    @cached_property
    def _connectives(self) -> ConnectiveModel:
        return ConnectiveModel.load(self._bundle)

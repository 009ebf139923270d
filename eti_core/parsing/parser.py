"""The whole parse stage: syntax, entities and abbreviations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from eti_core.bundle import Bundle
from eti_core.documents import Document
from eti_core.parses import Parses
from eti_core.parsing.abbreviations import find_definitions
from eti_core.parsing.entity_tagger import EntityTagger
from eti_core.parsing.passages import split_passages
from eti_core.parsing.syntax import Syntax

FEATURE_VERSION = 1
DOCUMENTS_PER_BATCH = 100


@dataclass(frozen=True)
class Parser:
    syntax: Syntax
    entities: EntityTagger

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        folder = bundle.folder("parser", FEATURE_VERSION)
        return cls(Syntax(folder), EntityTagger.load(folder))

    def parse(self, documents: Sequence[Document]) -> Parses:
        """Each document needs a `pmid` of its own. A blank one has no rows."""
        documents = sorted(documents, key=lambda document: document.pmid)
        starts = range(0, max(len(documents), 1), DOCUMENTS_PER_BATCH)
        batches = [self._parse_batch(documents[start : start + DOCUMENTS_PER_BATCH]) for start in starts]
        return Parses(*(pa.concat_tables(tables) for tables in zip(*batches, strict=True)))

    def _parse_batch(self, documents: Sequence[Document]) -> tuple[pa.Table, pa.Table]:
        passages = [passage for document in documents for passage in split_passages(document)]
        parses = Parses(self.syntax.parse(passages))
        first, end, types = self.entities.predict(parses.words, parses.sentence_bounds)
        entities = parses.mentions(
            "entity_id", first, end, type=pa.array(self.entities.types, pa.string()).take(types)
        )

        long_forms: dict[tuple[int, str], str] = {}
        for passage in passages:
            for short, long in find_definitions(passage.text, self.syntax.nlp.vocab):
                long_forms.setdefault((passage.document.pmid, short), long)
        mentions = zip(entities["pmid"].to_pylist(), entities["text"].to_pylist(), strict=True)
        column = pa.array([long_forms.get(mention) for mention in mentions], pa.string())
        return parses.sentences, entities.append_column("long_form", column)

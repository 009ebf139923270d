"""Text in, tables out, in one process."""

from collections.abc import Iterable

import pyarrow as pa

from eti_core.bundle import Bundle
from eti_core.documents import Document
from eti_core.extractor import Extractor
from eti_core.parsing.parser import Parser


class Pipeline:
    def __init__(self, bundle: Bundle) -> None:
        self._extractor = Extractor.load(bundle)
        self._parser = Parser.load(bundle)

    def annotate(self, texts: str | Iterable[str]) -> dict[str, pa.Table]:
        """The tables `sentences`, `entities`, `triggers` and `connectives`, by name.

        A row's `pmid` is the place of its text in `texts`, from 0, and its offsets count that text's
        characters. Later releases may add tables and columns.
        """
        texts = [texts] if isinstance(texts, str) else texts
        parses = self._parser.parse([Document(number, text) for number, text in enumerate(texts)])
        return {"sentences": parses.sentences, "entities": parses.entities, **self._extractor.extract(parses)}

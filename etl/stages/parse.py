"""Parse: `documents` in, `sentences` and `entities` out."""

from typing import Any

import pyarrow as pa

from eti_core.documents import Document, Section
from etl.schemas import DOCUMENTS, ENTITIES, SENTENCES
from etl.stages.derive import Stage
from etl.warehouse.ledger import PARSES
from etl.warehouse.models import load_once
from etl.warehouse.snapshot import Warehouse


def parse(warehouse: Warehouse, documents: pa.Table) -> dict[str, pa.Table]:
    from eti_core.parsing.parser import Parser  # Slow to import, and the driver never needs it.

    rows = documents.select(["pmid", "title", "abstract", "sections"]).to_pylist()
    parses = load_once(warehouse, Parser.load).parse([as_document(**row) for row in rows])
    return {SENTENCES.name: parses.sentences, ENTITIES.name: parses.entities}


def as_document(pmid: int, title: str, abstract: str, sections: list[dict[str, Any]]) -> Document:
    title_section = [Section(0, len(title), category="TITLE")] if title else []
    return Document(pmid, f"{title}\n{abstract}", (*title_section, *(Section(**s) for s in sections)))


PARSE = Stage("parse", "Parsing", "parsed", PARSES, (DOCUMENTS,), parse)

"""HGNC's downloads, NCBI's `gene_info`, and INDRA's table of MGI's mouse symbols."""

import re
from pathlib import Path

from eti_core.vocabulary.draft import Draft
from eti_core.vocabulary.readers.files import records

HUMAN, MOUSE, RAT = "9606", "10090", "10116"

_HGNC_COLUMNS = {
    "id": r"hgnc.id",
    "symbol": r"(approved )?symbol",
    "name": r"(approved )?name",
    "status": r"status",
    "aliases": r"alias.symbols?|synonyms",
    "alias_names": r"alias.names?|name synonyms",
    "previous": r"prev(ious)?.symbols?",
    "previous_names": r"prev(ious)?.names?",
    "modified": r"date.modified",
    "NCBIGene:": r"entrez_id|ncbi gene id.*",
    "UniProt:": r"uniprot.id.*",
    "Ensembl:": r"ensembl.(gene.)?id.*",
    "OMIM:": r"omim.id.*",
    "orthologs": r"[mr]gd_id|(mouse|rat) genome database id.*",
}
"""The complete set and a custom download name their columns differently."""
_UNNAMED = re.compile(r"LOC\d+|Gm\d+|.*Rik\d*|NEWENTRY")
_NOT_GENES = ("biological-region", "unknown", "pseudo", "other")


def read_hgnc(path: Path, draft: Draft) -> str:
    header, latest = next(records(path), {}), ""
    columns = {
        field: [column for column in header if re.fullmatch(pattern, column, re.IGNORECASE)]
        for field, pattern in _HGNC_COLUMNS.items()
    }
    for record in records(path):
        row = {field: "|".join(record[column] for column in found) for field, found in columns.items()}
        if "withdrawn" in f"{row['status']} {row['symbol']}".lower():
            continue
        gene = draft.symbols[row["symbol"]] = draft.add(row["id"], "Gene", row["symbol"], "symbol")
        gene.call("name", [row["name"].strip('"')])
        gene.call("synonym", _symbols(row["aliases"]) + _names(row["alias_names"]))
        gene.call("previous", _symbols(row["previous"]) + _names(row["previous_names"]))
        for prefix in ("NCBIGene:", "UniProt:", "Ensembl:", "OMIM:"):
            draft.refer(gene, (prefix + number for number in _symbols(row[prefix])))
        draft.refer(gene, _symbols(row["orthologs"]))
        latest = max(latest, row["modified"])
    return latest


def read_gene_info(path: Path, draft: Draft) -> str:
    """A gene goes to HGNC's entry for it or for its ortholog, and has NCBI's identifier failing that."""
    latest = ""
    for record in records(path):
        row = {column: "" if value == "-" else value for column, value in record.items()}
        id, symbol, human = f"NCBIGene:{row['GeneID']}", row["Symbol"], row["#tax_id"] == HUMAN
        xrefs = [re.sub(r"^(\w+:)\1", r"\1", xref) for xref in row["dbXrefs"].split("|")]
        gene = draft.first([id, *(xref for xref in xrefs if xref.startswith(("HGNC:", "MGI:", "RGD:")))])
        if not gene and row["#tax_id"] in (HUMAN, MOUSE, RAT):
            gene = draft.symbols.get(symbol.upper())
        if not gene and (_UNNAMED.fullmatch(symbol) or row["type_of_gene"] in _NOT_GENES):
            continue
        gene = gene or draft.add(id, "Gene", symbol, "symbol")
        names = [symbol, row["description"], *f"{row['Synonyms']}|{row['Other_designations']}".split("|")]
        gene.call("synonym" if human or gene.id == id else "ortholog", names)
        draft.refer(gene, [id, *(xref for xref in xrefs if xref.startswith("MGI:"))])
        latest = max(latest, row["Modification_date"])
    return re.sub(r"(\d{4})(\d\d)(\d\d)", r"\1-\2-\3", latest)


def read_mgi(path: Path, draft: Draft) -> None:
    """It has no NCBI identifiers, so a gene with no known ortholog is left out."""
    for row in records(path):
        if gene := draft.find(f"MGI:{row['ID']}") or draft.symbols.get(row["symbol"].upper()):
            names = [row["symbol"], *row["synonyms"].split("|")]
            gene.call("ortholog", (name for name in names if not _UNNAMED.fullmatch(name)))


def _symbols(cell: str) -> list[str]:
    return [symbol for symbol in re.split(r'\||, |"', cell) if symbol]


def _names(cell: str) -> list[str]:
    """Names have commas of their own, so a custom download puts each in quotation marks."""
    return [name.strip('"') for name in re.split(r'\||", +"', cell)]

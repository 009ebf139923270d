"""Adds the ways in which papers write a name and the sources do not."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path

from eti_core.vocabulary.draft import Draft, Entry

REMARK = re.compile(
    r" \((disease|disorder|finding|morphologic abnormality|Taxonomy|Drosophila|yeast|[A-Z]\. \w+)\)"
)

_EVERYDAY = Path(__file__).with_suffix(".toml")
_BINOMIAL = re.compile(r"([A-Z])[a-z]+ ([a-z]{3,})")
_MICRO_RNA = re.compile(r"(?:microRNA |hsa-(?:mir-)?)(let-7[a-z]?|\d+[a-z]?)(-1)?")


def add_usual_forms(draft: Draft) -> None:
    for entry in draft.entries.values():
        for spelling, kind in list(entry.spellings.items()):
            if forms := _forms(entry, spelling):
                entry.call("synonym" if kind in ("name", "symbol") else kind, forms)
    _shorten_binomials(draft)
    for id, names in tomllib.loads(_EVERYDAY.read_text(encoding="utf-8")).items():
        if found := draft.find(id):
            found.call("curated", names)


def _forms(entry: Entry, spelling: str) -> list[str]:
    if entry.type == "Gene" and (rna := _MICRO_RNA.fullmatch(spelling)):
        stems = [""] if rna[1].startswith("let") else ["miR-", "miRNA-", "microRNA-"]
        return [stem + rna[1] for stem in stems]
    if REMARK.search(spelling):
        return [REMARK.sub("", spelling)]
    if spelling == entry.name and entry.id.startswith("MESH:"):
        if spelling.count(", ") in (1, 2) and not spelling.endswith("-"):
            return [" ".join(reversed(spelling.split(", ")))]
        if spelling.lower().endswith("ic acid"):
            return [spelling[: -len("ic acid")] + "ate"]
    return []


def _shorten_binomials(draft: Draft) -> None:
    """Of the species that would share a short form, it goes to those well enough known to be in MeSH."""
    bearers = defaultdict(list)
    for taxon in draft.having("NCBITaxon:"):
        if binomial := _BINOMIAL.fullmatch(taxon.name):
            bearers[f"{binomial[1]}. {binomial[2]}"].append(taxon)
    for short, taxa in bearers.items():
        for taxon in [taxon for taxon in taxa if taxon.xrefs] or taxa:
            taxon.call("synonym", [short])

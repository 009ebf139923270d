"""Residues such as `Ser473`, which are where a protein is modified, and no chemicals."""

import re

import numpy as np

from eti_core.learning.arrays import Indices, ranges
from eti_core.names.corrections import RULE_CONFIDENCE
from eti_core.names.spans import Spans
from eti_core.parses import Parses

SITE = "Protein_domain_or_region"
_NAMES = "(?i:serine|threonine|tyrosine|lysine|arginine|proline|asparagine|cysteine|histidine)s?"
_CODES = "Ser|Thr|Tyr|Lys|Arg|Pro|Asn|Cys|His|ser|thr|tyr|lys"
RESIDUE = re.compile(
    rf"\b(?:(?:{_NAMES}|(?:{_CODES})(?![A-Za-z]))(?P<place>[ -]?\d{{1,4}}\b|\(\d{{1,4}}\))?"
    r"|(?P<short>[STYK]\d{2,4}|K\d)\b)(?![A-Za-z])"
)
_ENZYME = re.compile(r"[ /-](?:\w+[ -])?\w+ases?\b")


def with_sites(entities: Spans, parses: Parses) -> Spans:
    """Make each residue an entity, in place of any that lies within it, in a sentence about modification."""
    modifying = parses.words.apply(lambda word: "ylat" in word or "ubiquitinat" in word, bool)
    sites = Spans.of(*_residues(parses, np.unique(parses.sentence_rows[modifying])), SITE, RULE_CONFIDENCE)
    owners, (rows, tokens) = entities.owners(len(parses.words)), ranges(sites.first, sites.end)
    is_owned = owners[tokens] >= 0
    rows, touched = rows[is_owned], entities[owners[tokens[is_owned]]]
    in_longer = rows[(touched.first < sites.first[rows]) | (sites.end[rows] < touched.end)]
    sites = sites[np.delete(np.arange(len(sites)), in_longer)].without_overlap()
    replaced = owners[ranges(sites.first, sites.end)[1]]
    return (entities[~np.isin(np.arange(len(entities)), replaced)] + sites).in_order()


def _residues(parses: Parses, rows: Indices) -> tuple[Indices, Indices]:
    """`Tyrosine kinase` names no site."""
    sentences = parses.sentences.select(["pmid", "start_char", "text"]).take(rows)
    found = [
        (row["pmid"], row["start_char"] + match.start(), row["start_char"] + match.end())
        for row in sentences.to_pylist()
        for match in RESIDUE.finditer(row["text"])
        if match["place"] or not _ENZYME.match(row["text"], match.end())
    ]
    return parses.locate(*np.reshape(found, (-1, 3)).T)

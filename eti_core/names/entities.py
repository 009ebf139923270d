"""The `entities` table: the phrases that can take part in events."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from eti_core.learning.arrays import Mask, covered
from eti_core.names.processes import process_types
from eti_core.names.spans import Spans, next_marked
from eti_core.names.texts import Texts
from eti_core.parses import Parses

_MEANINGS = {
    "Amino_acid": "Chemical",
    "Cancer": "Pathological_formation",
    "Drug_or_compound": "Chemical",
    "GENE": "Gene",
    "Gene_or_gene_product": "Gene",
    "Organism": "Species",
    "Protein": "Gene",
    "Simple_chemical": "Chemical",
}
MOLECULES = ("Gene", "Chemical")


def meaning(type: str) -> str:
    """One name for what the corpora call by several."""
    return _MEANINGS.get(type, type)


def are_molecules(entities: Spans) -> Mask:
    return entities.are([*MOLECULES, *(type for type in _MEANINGS if meaning(type) in MOLECULES)])


def entity_table(parses: Parses, texts: Texts, entities: Spans) -> pa.Table:
    table = parses.mentions(
        "entity_id", entities.first, entities.end, type=pa.array(entities.type, pa.string())
    )
    written = zip(parses.pmids[entities.first].tolist(), table["text"].to_numpy(), strict=True)
    long_forms = [texts.long_forms[pmid].get(name) for pmid, name in written]
    return table.append_column("long_form", pa.array(long_forms, pa.string()))


def with_diseases(entities: Spans, mentions: Spans, parses: Parses) -> Spans:
    """Add the diseases that are in no entity. `Inflammation` is left to be an event."""
    taken = covered(entities.first, entities.end, len(parses.words))
    free = mentions[mentions.are(["Disease"]) & (next_marked(taken, mentions.first) >= mentions.end)]
    written, processes = parses.texts(free.first, free.end), process_types()
    return (entities + free[np.array([text.lower() not in processes for text in written], bool)]).in_order()


def with_molecules(entities: Spans, mentions: Spans, types: Sequence[str]) -> Spans:
    """Give each gene and chemical that is mentioned an entity of its own.

    One that overlaps a single molecule's mention is that molecule's. Where it holds several, or lies within
    one among others, the mentions take its place. An entity such as `CD4+ T cells` stays, around its gene's.
    """
    type_of = {meaning(type): type for type in sorted(types)}
    molecules = mentions[mentions.are(type_of.keys() & MOLECULES)]
    # The molecules that each entity overlaps, and those that it holds whole, as ranges of rows.
    start, stop = (
        molecules.end.searchsorted(entities.first, "right"),
        molecules.first.searchsorted(entities.end),
    )
    whole = molecules.end.searchsorted(entities.end, "right") - molecules.first.searchsorted(entities.first)
    is_larger = entities.end - entities.first > np.append(molecules.end - molecules.first, 0)[start]
    is_molecule = are_molecules(entities)
    stays = (start == stop) | ~is_molecule & (whole == stop - start) & is_larger

    claimants = np.flatnonzero(is_molecule & (stop == start + 1))
    is_owned = np.bincount(start[claimants], minlength=len(molecules)) == 1
    stays[claimants] = is_owned[start[claimants]]
    others = molecules[~is_owned]
    others = replace(others, type=np.array([type_of[type] for type in others.type], object))
    return (entities[stays] + others).in_order()

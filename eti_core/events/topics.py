"""What a document is about, as far as the types of its entities tell."""

import numpy as np

from eti_core.events.scheme import CHEMICAL, GENE, SITE
from eti_core.learning.arrays import Indices, Mask
from eti_core.parses import Parses

_SMALL = (GENE, CHEMICAL, SITE, "Cellular_component", "Organism")


def topics(parses: Parses, pmids: Indices) -> dict[str, Mask]:
    """For each of these documents: whether it has any entity but genes, and any cell, tissue or organ."""
    types, owners = parses.entity_types, parses.entities["pmid"].to_numpy()
    return {
        "beyond genes": np.isin(pmids, owners[~types.isin(GENE)]),
        "anatomy": np.isin(pmids, owners[~types.isin(*_SMALL)]),
    }

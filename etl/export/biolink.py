"""Concepts and statements in the terms of the Biolink model, version 4."""

from uuid import NAMESPACE_URL, uuid5

from eti_core.claims.claim import ASSOCIATED, BINDS, CAUSES, METABOLISES, REGULATES, TREATS
from etl.pages.citation import Row

SOURCE = "infores:eti"
CATEGORIES = {
    "Gene": "Gene",
    "Disease": "Disease",
    "Chemical": "ChemicalEntity",
    "Species": "OrganismTaxon",
    "Variant": "SequenceVariant",
    "CellLine": "CellLine",
    "CellType": "Cell",
    "Anatomy": "AnatomicalEntity",
    "Process": "BiologicalProcess",
}
PREFIXES = {"dbSNP": "DBSNP", "Ensembl": "ENSEMBL", "UniProt": "UniProtKB"}
"""Those that Biolink spells in another way."""
PREDICATES = {
    REGULATES: "affects",  # Biolink keeps `regulates` for evolved mechanisms, which a drug's is not.
    BINDS: "physically_interacts_with",
    METABOLISES: "has_substrate",
    TREATS: "treats_or_applied_or_studied_to_treat",  # Its `treats` needs an approval or a late trial.
    CAUSES: "causes",
}
CORRELATIONS = {1: "positively_correlated_with", -1: "negatively_correlated_with", 0: "associated_with"}
DIRECTIONS = {1: "increased", -1: "decreased"}
ASPECTS = {
    *("localization", "cleavage", "acetylation", "acylation", "alkylation", "carbamoylation", "ethylation"),
    *("carboxylation", "farnesylation", "glutathionylation", "glycosylation", "hydroxylation", "methylation"),
    *("myristoylation", "palmitoylation", "phosphorylation", "prenylation", "ribosylation", "sumoylation"),
    "ubiquitination",
}
"""Those that Biolink has under the same name."""

NODE_SLOTS = ("id", "category", "name", "synonym", "xref", "provided_by")
EDGE_SLOTS = (
    *("id", "subject", "predicate", "object", "category"),
    *("qualified_predicate", "object_aspect_qualifier", "object_direction_qualifier"),
    *("publications", "evidence_count", "has_confidence_score"),
    *("primary_knowledge_source", "knowledge_level", "agent_type"),
)


def named_thing(node: Row) -> Row:
    is_family = node["concept_id"].startswith("FPLX:")
    return {
        "id": _curie(node["concept_id"]),
        "category": [f"biolink:{'GeneFamily' if is_family else CATEGORIES[node['type']]}"],
        "name": node["name"],
        "synonym": node["synonyms"],
        "xref": list(map(_curie, node["xrefs"])),
        "provided_by": [SOURCE],
    }


def association(edge: Row) -> Row:
    predicate = (
        CORRELATIONS[edge["sign"]] if edge["predicate"] == ASSOCIATED else PREDICATES[edge["predicate"]]
    )
    key = " ".join(edge[name] or "" for name in ("subject_id", "predicate", "object_id", "aspect"))
    pmids = _supporters(edge)
    return {
        "id": uuid5(NAMESPACE_URL, f"{SOURCE} {key}").urn,
        "subject": _curie(edge["subject_id"]),
        "predicate": f"biolink:{predicate}",
        "object": _curie(edge["object_id"]),
        "category": ["biolink:Association"],
        **(_qualifiers(edge) if edge["predicate"] == REGULATES else {}),
        "publications": [f"PMID:{pmid}" for pmid in pmids],
        "evidence_count": len(pmids),
        "has_confidence_score": round(edge["belief"], 4),
        "primary_knowledge_source": SOURCE,
        "knowledge_level": "not_provided",  # A sentence may report a measurement, a review or a guess.
        "agent_type": "text_mining_agent",
    }


def _qualifiers(edge: Row) -> Row:
    """Biolink reads them as `subject causes increased phosphorylation of object`."""
    qualifiers = {}
    if aspect := edge["aspect"]:
        qualifiers["object_aspect_qualifier"] = aspect if aspect in ASPECTS else "molecular_modification"
    elif edge["object_type"] in ("Gene", "Chemical"):
        qualifiers["object_aspect_qualifier"] = "activity_or_abundance"
    if direction := DIRECTIONS.get(edge["sign"]):
        qualifiers |= {"qualified_predicate": "biolink:causes", "object_direction_qualifier": direction}
    return qualifiers


def _supporters(edge: Row) -> list[int]:
    """The papers that assert it, less those that give only the other direction than the edge."""
    sides = set(edge["pmids_up"]), set(edge["pmids_down"])
    opposed = {1: sides[1] - sides[0], -1: sides[0] - sides[1], 0: set()}[edge["sign"]]
    return [pmid for pmid in edge["pmids"] if pmid not in opposed]


def _curie(identifier: str) -> str:
    prefix, colon, rest = identifier.partition(":")
    return PREFIXES.get(prefix, prefix) + colon + rest

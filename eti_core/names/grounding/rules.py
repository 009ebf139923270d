"""The links, and the doubts, that no corpus can teach."""

import re
from collections.abc import Iterable

from eti_core.names.grounding.lookup import OUTSIDE_MESH, TRAINED_TYPES, Lookup, suits
from eti_core.names.grounding.readings import Name
from eti_core.names.grounding.spelling import is_amyloid_beta, is_short_form, share_a_root
from eti_core.vocabulary.keys import key
from eti_core.vocabulary.model import AMYLOID_BETA, Concept

_VERTEBRATES = "NCBITaxon:7742"
_DRUG_CODE = re.compile(r"[A-Z]{2,5}[- ]?\d{3,}[A-Z]?")
_UNRIVALLED = 0.9
"""Stated for an exact match that no corpus calibrates. Each equal rival lowers it."""

Verdict = tuple[Concept, float]


def decided(name: Name, lookup: Lookup) -> Verdict | None:
    """What needs no model: own and curated names, amyloid-beta, and the types that no corpus labels."""
    senses = lookup.senses(name.full, name.type) or lookup.senses(name.short, name.type)
    is_given = senses and senses[0].kind in ("own", "curated")
    if is_given and len(own := {sense.id for sense in senses if sense.kind == "own"}) == 1:
        return _verdict(own.pop(), 1, lookup)
    if means_amyloid_beta(name.full, name.type, lookup):
        return _verdict(AMYLOID_BETA, 1, lookup)
    if is_given and name.type in ("Disease", "Chemical") and not is_short_form(name.full):
        curated = {sense.id for sense in senses if sense.kind == "curated" and sense.type == name.type}
        if len(curated) == 1:
            return _verdict(curated.pop(), _UNRIVALLED, lookup)  # The corpora are older than some headings.
    if name.type in TRAINED_TYPES or not senses:
        return None
    ids = [sense.id for sense in senses if sense.kind == senses[0].kind]
    if len(set(ids)) == 1:
        return _verdict(ids[0], _UNRIVALLED, lookup)
    rivals = {id: lookup.ancestors(id) for id in ids}
    general = [id for id, above in rivals.items() if above.isdisjoint(rivals.keys() - {id})] or [*rivals]
    return _verdict(
        min(general, key=lambda id: len(rivals[id])), 2 * _UNRIVALLED / (1 + len(general)), lookup
    )


def means_amyloid_beta(name: str, type: str, lookup: Lookup) -> bool:
    """Also after other words, as in `fibrillar Aβ`, but `calcineurin A beta` is a subunit."""
    if "beta" not in key(name) or not suits("Chemical", type) or not lookup.concept(AMYLOID_BETA):
        return False
    words = name.split()
    splits = ((" ".join(words[:n]), " ".join(words[n:])) for n in range(len(words)))
    return any(
        is_amyloid_beta(rest) and not (key(rest) == "abeta" and lookup.senses(before, "Gene"))
        for before, rest in splits
    )


def outside_mesh(name: Name, lookup: Lookup) -> Verdict | None:
    """The corpora use MeSH alone, so the model rejects a name that only Mondo or ChEBI has."""
    ids = [*{sense.id for sense in lookup.all_senses(name.full) if sense.type == name.type}]
    is_specific = not is_short_form(name.full) or (
        name.type == "Chemical" and _DRUG_CODE.fullmatch(name.full)
    )
    if len(ids) == 1 and ids[0].startswith(OUTSIDE_MESH) and is_specific:
        return _verdict(ids[0], _UNRIVALLED, lookup)
    return None


def is_far_from_humans(species: Iterable[str], lookup: Lookup) -> bool:
    """Whether most of a text's mentions of species are of no vertebrate."""
    if not lookup.concept(_VERTEBRATES):
        return False
    return sum(-1 if _VERTEBRATES in lookup.ancestors(id) else 1 for id in species) > 0


def is_doubtful(name: Name, concept: Concept, far_from_humans: bool, lookup: Lookup) -> bool:
    if name.type != "Process" and not concept.id.startswith("HGNC:"):
        return False
    senses = lookup.senses(name.full, name.type)
    kinds = {sense.kind for sense in senses if sense.id == concept.id}
    if kinds & {"own", "curated", "symbol", "name"} or (kinds and name.full.isupper()):
        return False
    if name.type == "Process":
        # GO lists words that are merely related: `pathogenesis` for `modulation by symbiont of host process`.
        return " " not in name.full and not share_a_root(name.full, concept.name)
    if senses and all(s.id.startswith("MESH:D") and s.spelling.endswith("s") for s in senses):
        # MeSH names a class in the plural, and no one gene is `presenilins`.
        return not is_short_form(name.full) and "protein" not in name.full.lower()
    # The worm's `deg-1` is an alias of a human gene by chance.
    return far_from_humans and len(name.full) < 8 and lookup.usual(name.full, "Gene") != concept.id


def _verdict(id: str, probability: float, lookup: Lookup) -> Verdict | None:
    return (concept, probability) if (concept := lookup.concept(id)) else None

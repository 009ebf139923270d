"""Where a claim was seen, and what the wording adds to one that no event stands for."""

from collections.abc import Sequence

from eti_core.claims.aspects import ACTIVITY, aspect_of_word, noun_of_aspect
from eti_core.claims.claim import BINDS, METABOLISES, REGULATES, Claim
from eti_core.claims.evidence import Evidence
from eti_core.claims.naming import MOLECULES
from eti_core.claims.settings import Settings
from eti_core.claims.ties import Tie


def with_context(evidence: Evidence, claims: Sequence[Claim]) -> list[Claim]:
    """The same claims in the same order, with `species_id`, `context_id`, `aspect` and `direct`."""
    if not claims:
        return []
    settings, found = Settings(evidence, {claim.subject.pmid for claim in claims}), list[Claim]()
    for claim in claims:
        if claim.predicate in (BINDS, METABOLISES) and not claim.direct:
            claim = claim._replace(direct=True)
        if tie := evidence.ties.of(claim):
            if claim.predicate == REGULATES and claim.object.type in MOLECULES:
                claim = _with_wording(claim, tie)
            species, context = settings.of(claim, tie)
            if species or context:
                claim = claim._replace(species_id=species, context_id=context)
        found.append(claim)
    return found


def _with_wording(claim: Claim, tie: Tie) -> Claim:
    if claim.aspect in (None, ACTIVITY.name) and claim.subject.type == "Chemical" and tie.ligand() >= 0:
        return claim._replace(aspect=ACTIVITY.name, direct=True)
    if claim.event_id is not None or claim.aspect:
        return claim
    t = tie.tokens
    noun = noun_of_aspect(claim.object, t)
    aspect = aspect_of_word(
        t.word(noun if noun >= 0 or t.label(tie.sides[1][0]) != "dobj" else tie.sides[1][-1])
    )
    # The model's sign may be that of `degradation` or that of the amount, so such a word settles nothing.
    return claim._replace(aspect=aspect.name) if aspect and aspect.sign > 0 else claim

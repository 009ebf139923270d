"""Where a sentence is about the lack of a thing, or about a ratio, the model of pairs often errs in sign."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from eti_core.claims.claim import ASSOCIATED, CAUSES, TREATS, Claim, Named
from eti_core.claims.naming import MOLECULES
from eti_core.events.relations.event_graph import Node
from eti_core.events.relations.genotypes import is_lacking
from eti_core.events.relations.wording import Wording
from eti_core.events.scheme import CHEMICAL, GENE


def without_unsure_signs(claims: Iterable[Claim], wording: Wording) -> list[Claim]:
    is_lost = cache(partial(_is_lost, wording=wording))
    return [_without_sign(claim) if _is_unsure(claim, is_lost, wording) else claim for claim in claims]


def _is_unsure(claim: Claim, is_lost: Callable[[Named], bool], wording: Wording) -> bool:
    """`Stopping warfarin raised the risk of stroke` does not say that warfarin causes it."""
    if claim.event_id is not None or not claim.sign or claim.subject.sentence_id != claim.object.sentence_id:
        return False
    if claim.predicate == ASSOCIATED and is_lost(claim.object):
        return True
    return is_lost(claim.subject) or wording.is_divisor(claim.object)


def _without_sign(claim: Claim) -> Claim:
    return claim._replace(
        sign=0, predicate=ASSOCIATED if claim.predicate in (TREATS, CAUSES) else claim.predicate
    )


def _is_lost(mention: Named, wording: Wording) -> bool:
    if mention.type not in MOLECULES:
        return False
    text = wording.tokens.text(mention.first, mention.end).lstrip()
    node = Node(GENE if mention.type == "Gene" else CHEMICAL, text, mention.first, mention.end)
    return is_lacking(node, wording)

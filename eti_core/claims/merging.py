"""One answer from the events and the model of pairs: a sentence gives a claim once, with a confidence."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from eti_core.claims.claim import Claim
from eti_core.claims.pairs.confidence import confidence
from eti_core.claims.pairs.findings import ACTION, DENIAL, EVENT, Finding

MIN_EVENT = 0.35
"""An event's claim with less confidence is dropped. The model of pairs has its own thresholds."""


def merge(findings: Iterable[Finding]) -> list[Claim]:
    by_sentence = defaultdict[tuple[int, int, frozenset[str]], list[Finding]](list)
    for finding in _rated(findings):
        claim = finding.claim
        ends = frozenset([claim.subject.key, claim.object.key])
        by_sentence[claim.subject.pmid, claim.sentence_id, ends].append(finding)
    return [claim for rivals in by_sentence.values() for claim in _chosen(rivals)]


def _rated(findings: Iterable[Finding]) -> Iterator[Finding]:
    for finding in findings:
        # The last digits of a product of matrices depend on what else is in the batch.
        chance = round(confidence(finding), 3)
        is_weak = finding.source == EVENT and chance < MIN_EVENT
        if not is_weak and (finding.claim.negated or finding.source != DENIAL):
            yield Finding(finding.claim._replace(confidence=chance), finding.source, finding.grounds)


def _chosen(rivals: Sequence[Finding]) -> list[Claim]:
    """Of what one sentence says of two things. Events say the most: an aspect, a site, or several claims."""
    if len(rivals) == 1:
        return [rivals[0].claim]
    rivals = sorted(rivals, key=lambda f: (f.source != ACTION, -f.claim.confidence))
    events = _distinct(finding.claim for finding in rivals if finding.source == EVENT)
    learned = next((finding for finding in rivals if finding.source != EVENT), None)
    if learned and not events:
        return [learned.claim]
    # Two sources that agree are no less sure than either.
    least = learned.claim.confidence if learned else 0
    return [
        claim._replace(confidence=least)
        if learned and claim.confidence < least and _gist(claim) == _gist(learned.claim)
        else claim
        for claim in events
    ]


def _distinct(claims: Iterable[Claim]) -> list[Claim]:
    """The first for each aspect. One without an aspect adds nothing to one with."""
    first: dict[object, Claim] = {}
    for claim in claims:
        first.setdefault((claim.in_order().subject.key, claim.predicate, claim.aspect, claim.site), claim)
    specific = {_gist(claim) for claim in first.values() if claim.aspect}
    return [claim for claim in first.values() if claim.aspect or _gist(claim) not in specific]


def _gist(claim: Claim) -> tuple[object, ...]:
    return claim.in_order().subject.key, claim.predicate, claim.sign, claim.negated

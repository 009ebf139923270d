"""The trained model of claims: those of events and those of the model of pairs, as one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import pyarrow as pa

from eti_core.bundle import Bundle
from eti_core.claims.claim import Claim, claim_table
from eti_core.claims.context import with_context
from eti_core.claims.evidence import Evidence
from eti_core.claims.from_events import event_claims
from eti_core.claims.hedging import hedged
from eti_core.claims.indirect import without_unsure_signs
from eti_core.claims.merging import merge
from eti_core.claims.pairs.candidates import Cast
from eti_core.claims.pairs.concepts import ConceptPairs
from eti_core.claims.pairs.findings import Finding, Findings, unpaired
from eti_core.claims.pairs.model import PairModel
from eti_core.claims.pairs.support import Support
from eti_core.events.word_vectors import WordVectors
from eti_core.learning.vectors import Vectors

MODEL, FEATURE_VERSION = "claims", 1


@dataclass(frozen=True)
class ClaimModel:
    pairs: PairModel
    vectors: Vectors

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            return cls(PairModel.load(folder), WordVectors.load(bundle))

    def predict(self, evidence: Evidence) -> pa.Table:
        return claim_table(with_context(evidence, merge(self.findings(evidence))))

    def findings(self, evidence: Evidence) -> list[Finding]:
        """Those of both sources, with their flags. Several may say the same."""
        found = list(self._find(evidence, event_claims(evidence)))
        claims = without_unsure_signs((finding.claim for finding in found), evidence.graph.wording)
        return [
            Finding(claim, f.source, f.grounds)
            for claim, f in zip(hedged(evidence, claims), found, strict=True)
        ]

    def _find(self, evidence: Evidence, of_events: Sequence[Claim]) -> Iterator[Finding]:
        left = dict.fromkeys(of_events)
        for pairs in Cast(evidence, self.vectors).portions():
            support = Support.of(pairs, of_events)
            opinions = self.pairs.advisers.opinions(ConceptPairs(pairs), support)
            yield from Findings(opinions, self.pairs.verdicts(opinions))
            for claim in support.places:
                del left[claim]
        yield from unpaired(left, evidence.parses)

"""Which of the assembled events and of the proposed triggers are kept, and with what confidence."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logit

from eti_core.events.assembly import Assembly
from eti_core.events.candidates import Edges
from eti_core.events.context import Context
from eti_core.events.found import Found
from eti_core.events.frames import Frames
from eti_core.events.grammar import Grammar
from eti_core.events.mentions import Mentions
from eti_core.events.nesting import THEME
from eti_core.learning.arrays import Floats, Mask, highest


@dataclass(frozen=True)
class Decision:
    """A logistic curve from an event's evidence to its confidence, and the confidence that it needs."""

    slopes: list[float]
    intercept: float
    threshold: float
    # The probability that each modification needs. One that the corpus lacks is absent.
    modifications: dict[str, float]
    # The same for a trigger, with the intercept last. Without a curve, the trigger model's word stands.
    trigger_slopes: list[float] = field(default_factory=list)
    trigger_threshold: float = 0.0

    def confidence(self, assembly: Assembly) -> Floats:
        return expit(assembly.evidence() @ self.slopes + self.intercept).astype(np.float32)

    def kept(self, context: Context, grammar: Grammar, assembly: Assembly) -> Mask:
        wanted = self.confidence(assembly) >= self.threshold
        if context.version == 1:
            return assembly.closed(wanted)
        kept = assembly.closed(wanted & ~context.lists.paired_wrongly(assembly.events))
        return kept & (assembly.edges.within(kept) | ~needs_holder(context.mentions, grammar, assembly.edges))

    def found(self, frames: Frames, grammar: Grammar, assembly: Assembly) -> Found:
        """The events that are kept, none of them yet negated or speculated."""
        kept = self.kept(frames.pairs.context, grammar, assembly)
        confidence, flags = self.confidence(assembly)[kept], np.zeros((kept.sum(), 2), bool)
        return Found(
            frames.mentions,
            grammar,
            assembly.only(kept),
            confidence,
            flags,
            assembly.truncated,
            frames.verdicts[:-1],
        )

    def trigger_confidence(self, found: Found) -> Floats:
        """For each mention."""
        if not self.trigger_slopes:
            return found.mentions.confidence
        *slopes, intercept = self.trigger_slopes
        return expit(trigger_evidence(found) @ slopes + intercept).astype(np.float32)


def needs_holder(mentions: Mentions, grammar: Grammar, edges: Edges) -> Mask:
    """A process with no Theme, such as `apoptosis`, says something only as part of another event."""
    is_theme = np.array([role == THEME for role in grammar.roles], bool)
    return ~edges.any(is_theme[edges.roles]) & mentions.types.isin(*grammar.held_only)[edges.triggers]


def trigger_evidence(found: Found) -> Floats:
    """What the trigger model and the reader believe of each mention, and how sure its best event is."""
    triggers = np.array([event.trigger for event in found.events], np.int64)
    best = highest(triggers, found.confidence, len(found.mentions))
    own, verdict = (logit(belief.clip(0.01, 0.99)) for belief in (found.mentions.confidence, found.verdicts))
    return np.column_stack([own, verdict, best > 0, best, own * (best > 0)])

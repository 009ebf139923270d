"""Whole events from scored frames, built from the innermost outwards."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, islice, product
from operator import attrgetter

import numpy as np
from scipy.special import logit

from eti_core.events.candidates import Argument, Candidate, Edges, renumbered
from eti_core.events.frames import Frames
from eti_core.learning.arrays import Floats, Mask

MIN_FRAME_PROBABILITY = 0.2
# Lists within lists multiply, so these bound the events of one trigger, and how deeply they nest.
MAX_EVENTS = 32
MAX_DEPTH = 6

Roles = tuple[Argument, ...]
_FILLER = attrgetter("mention")


@dataclass
class Assembly:
    """`events` has each event after those that it holds. `truncated` has the triggers that met a bound."""

    events: list[Candidate] = field(default_factory=list)
    truncated: list[int] = field(default_factory=list)

    @cached_property
    def edges(self) -> Edges:
        return Edges.of(self.events)

    def evidence(self) -> Floats:
        """What an event's confidence is calibrated from."""
        own, joint, depth = self._numbers
        return np.column_stack([logit(own.clip(0.001, 0.999)), np.log(joint / own), depth > 1])

    def closed(self, wanted: Mask) -> Mask:
        """Which of the wanted events hold only such events."""
        return wanted & ~self.edges.holding(~wanted)

    def only(self, kept: Mask) -> list[Candidate]:
        """A closed set of the events, which refer to each other by their new places."""
        return renumbered(compress(self.events, kept.tolist()), (np.cumsum(kept) - 1).tolist())

    @cached_property
    def _numbers(self) -> Floats:
        return np.fromiter(chain.from_iterable([e[2:] for e in self.events]), np.float32).reshape(-1, 3).T


def assemble(frames: Frames, probabilities: Floats) -> Assembly:
    is_trigger = frames.mentions.is_trigger.tolist()
    chosen, inner = _choose(frames, probabilities)
    assembly = Assembly(truncated=frames.truncated.tolist())
    events, built = assembly.events, dict[int, range]()

    def candidates(trigger: int) -> list[Candidate]:
        found = []
        for roles, own in chosen[trigger]:
            if not inner[trigger]:
                found.append(Candidate(trigger, roles, own, own))
                continue
            options = [
                [Argument(a.role, a.mention, event) for event in built[a.mention]]
                if is_trigger[a.mention]
                else [a]
                for a in roles
            ]
            for arguments in islice(product(*options), MAX_EVENTS + 1):
                joint, depth = 1.0, 0
                for _, _, held in arguments:
                    if held >= 0:
                        joint, depth = joint * events[held].joint, max(depth, events[held].depth)
                found.append(Candidate(trigger, arguments, own, own * joint, depth + 1))
        return found

    # A trigger reaches all that those within it do, and them too, so it sorts after them.
    for trigger in sorted(inner, key=lambda trigger: (len(inner[trigger]), trigger)):
        kept = found = candidates(trigger)
        if inner[trigger]:
            kept = sorted([e for e in found if e.depth <= MAX_DEPTH], key=attrgetter("joint"), reverse=True)
        kept = kept[:MAX_EVENTS]
        if len(kept) < len(found):
            assembly.truncated.append(trigger)
        built[trigger] = range(len(events), len(events) + len(kept))
        events += kept
    return assembly


def _choose(
    frames: Frames, probabilities: Floats
) -> tuple[dict[int, list[tuple[Roles, float]]], dict[int, set[int]]]:
    """Take frames from the likeliest down, unless they contradict one that is taken or close a cycle.

    Returns each trigger's frames, and the triggers that lie within each at any depth.
    """
    likely = np.flatnonzero(probabilities >= MIN_FRAME_PROBABILITY)
    likely = likely[np.argsort(-probabilities[likely], kind="stable")]
    chosen = defaultdict[int, list[tuple[Roles, float]]](list)
    inner, outer = defaultdict[int, set[int]](set), defaultdict[int, set[int]](set)
    columns = frames.triggers[likely].tolist(), frames.arguments(likely), probabilities[likely].tolist()
    words, said = frames.mentions.words.tolist(), set[tuple[int, frozenset[int]]]()
    triggers = frozenset(np.flatnonzero(frames.mentions.is_trigger).tolist())
    for trigger, roles, probability in zip(*columns, strict=True):
        fillers, taken = frozenset(map(_FILLER, roles)), chosen[trigger]
        nested = fillers & triggers
        within = nested.union(*map(inner.__getitem__, nested))
        if trigger in within or (taken and any(_contradict(roles, other) for other, _ in taken)):
            continue
        if (saying := (words[trigger], fillers)) in said:
            continue  # Another type on the same word has these arguments.
        said.add(saying)
        taken.append((roles, probability))
        inner[trigger] |= within
        if within:
            for holder in outer[trigger]:
                inner[holder] |= within
            for held in within:
                outer[held] |= {trigger, *outer[trigger]}
    return chosen, inner


def _contradict(one: Roles, other: Roles) -> bool:
    """One is a part of the other, or a mention has another role in each."""
    both = {*one, *other}
    return len(both) == max(len(one), len(other)) or len(set(map(_FILLER, both))) < len(both)

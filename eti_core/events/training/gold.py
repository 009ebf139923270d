"""A corpus's events, told in terms of the mentions that a model has before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from eti_core.corpora.event_lines import MODIFICATIONS
from eti_core.corpora.standoff import AnnotatedText, mention_table
from eti_core.documents import Mention
from eti_core.events.candidates import Argument, Candidate
from eti_core.events.frames import Frames
from eti_core.events.mentions import Mentions
from eti_core.events.model import EventModel
from eti_core.events.nesting import CAUSE, THEME, Event, event_trees
from eti_core.events.pairs import Pairs
from eti_core.events.training.evaluation import Matcher, event_scores
from eti_core.learning.arrays import Indices, Mask
from eti_core.learning.scores import Counts, Scores
from eti_core.parses import Parses


@dataclass(frozen=True)
class GoldText:
    text: AnnotatedText
    events: list[Event]

    @classmethod
    def of(cls, text: AnnotatedText) -> Self:
        return cls(text, event_trees(text))

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.text)

    @cached_property
    def further(self) -> set[Mention]:
        return {entity._replace(id="") for entity in self.text.entities if entity.id in self.text.further}


@dataclass
class Labels:
    """Edges forgive a wrong type, so as to learn syntax from every example. Frames forgive what scores do."""

    mentions: Mentions
    edges: dict[tuple[int, int], int] = field(default_factory=dict)
    frames: set[tuple[int, frozenset[tuple[int, int]]]] = field(default_factory=set)
    # The triggers that have some gold event, whatever its type.
    anchors: set[int] = field(default_factory=set)

    @classmethod
    def of(cls, mentions: Mentions, corpus: Sequence[GoldText], roles: Sequence[str]) -> Self:
        labels = cls(mentions)
        for pmid, gold in enumerate(corpus):
            places = _Places(mentions, pmid, gold.matcher)
            for event in gold.events:
                trigger, is_right = places.find(event.trigger, True)
                labels.anchors.add(trigger)
                frame = set()
                for role, mention, is_event in event.edges():
                    filler, fits = places.find(mention, is_event)
                    if filler < 0 and mention in gold.further and role not in (THEME, CAUSE):
                        continue  # An event is whole without a site that nobody was given.
                    labels.edges[trigger, filler] = roles.index(role)
                    frame.add((roles.index(role), filler))
                    is_right &= fits
                if is_right:
                    labels.frames.add((trigger, frozenset(frame)))
        return labels

    def of_pairs(self, pairs: Pairs) -> Indices:
        """One more than each pair's role, or 0."""
        keys = zip(pairs.triggers.tolist(), pairs.others.tolist(), strict=True)
        roles = np.array([self.edges.get(key, -1) for key in keys], np.int64)
        allowed = np.pad(pairs.allowed, ((0, 0), (0, 1)))[np.arange(len(roles)), roles]
        return np.where(allowed, roles + 1, 0)

    def of_frames(self, frames: Frames) -> Mask:
        every = frames.arguments(np.arange(len(frames.triggers)))
        arguments = (frozenset((a.role, a.mention) for a in of_frame) for of_frame in every)
        return np.array(
            [key in self.frames for key in zip(frames.triggers.tolist(), arguments, strict=True)], bool
        )


class _Places:
    """Finds the mention of a batch that stands for a gold mention of one of its texts."""

    def __init__(self, mentions: Mentions, pmid: int, matcher: Matcher) -> None:
        self._mentions, self._matcher = mentions, matcher
        self._places = range(*np.searchsorted(mentions.pmids, [pmid, pmid + 1]))

    def find(self, gold: Mention, is_trigger: bool) -> tuple[int, bool]:
        """Its place or -1, and whether it would be scored as right."""
        spans = self._mentions.spans
        options = [
            (
                not self._matcher.same_mention(alias, spans[place]),
                rank,
                abs(alias.end - spans[place].end),
                place,
            )
            for rank, alias in enumerate(self._matcher.aliases[gold])
            for place in self._places
            if spans[place].start < alias.end
            and alias.start < spans[place].end
            and self._mentions.is_trigger[place] == is_trigger
        ]
        is_wrong, *_, place = min(options, default=(True, -1))
        return place, not is_wrong


def gold_mentions(parses: Parses, corpus: Sequence[GoldText]) -> Mentions:
    """The gold entities and triggers, widened to whole tokens."""
    rows = parses.with_entities(mention_table([gold.text.triggers for gold in corpus])).entities
    confidence = pa.array(np.ones(len(rows), np.float32))
    triggers = rows.rename_columns({"entity_id": "trigger_id"}).append_column("confidence", confidence)
    return Mentions.of(parses.with_entities(mention_table([gold.text.entities for gold in corpus])), triggers)


def score_modifications(model: EventModel, parses: Parses, corpus: Sequence[GoldText]) -> dict[str, Scores]:
    """Negation and speculation, each on the gold events."""
    mentions = gold_mentions(parses, corpus)
    events, flags = gold_candidates(mentions, corpus, model.grammar.roles)
    found = model.modifications(model.context(mentions), events)
    counts = map(Counts.of_marks, flags.T, found.T)
    return {name.lower(): event_scores(own) for name, own in zip(MODIFICATIONS, counts, strict=True)}


def gold_candidates(
    mentions: Mentions, corpus: Sequence[GoldText], roles: Sequence[str]
) -> tuple[list[Candidate], Mask]:
    """The gold events over gold mentions, with whether each is negated and whether it is speculated."""
    numbers = {role: number for number, role in enumerate(roles)}
    candidates, flags, rows = list[Candidate](), [], mentions.sentence_rows
    for pmid, gold in enumerate(corpus):
        places = _Places(mentions, pmid, gold.matcher)
        numbered: dict[Mention | Event, int] = {
            event: len(candidates) + n for n, event in enumerate(gold.events)
        }
        for event in gold.events:
            arguments = [
                Argument(numbers.get(role, -1), places.find(mention, is_event)[0], numbered.get(filler, -1))
                for (role, mention, is_event), (_, filler) in zip(event.edges(), event.arguments, strict=True)
            ]
            trigger, _ = places.find(event.trigger, True)
            candidates.append(
                Candidate(trigger, tuple(sorted(a for a in arguments if rows[a.mention] == rows[trigger])))
            )
            flags.append((event.negated, event.speculated))
    return candidates, np.array(flags, bool).reshape(-1, 2)

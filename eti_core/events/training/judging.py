"""Which edges, frames and events a text's labels can judge, where its corpus labels only some kinds."""

from collections.abc import Sequence

import numpy as np

from eti_core.corpora.standoff import mention_table
from eti_core.events.candidates import Argument, Candidate
from eti_core.events.frames import Frames
from eti_core.events.nesting import THEME
from eti_core.events.pairs import Pairs
from eti_core.events.scheme import SITE
from eti_core.events.training.corpus import TrainingCorpus
from eti_core.events.training.gold import Labels
from eti_core.learning.arrays import Mask, covered
from eti_core.names.processes import process_types

# With an unjudged edge this likely, nobody can say which of its trigger's frames is whole.
LIKELY_EDGE = 0.3


class Judge:
    def __init__(self, corpus: TrainingCorpus, labels: Labels) -> None:
        self.labels, self._roles = labels, corpus.grammar.roles
        mentions, sources = labels.mentions, corpus.mixture.sources
        scopes = [sources[pmid].scope for pmid in mentions.pmids.tolist()]
        typed = list(zip(scopes, mentions.types.tolist(), strict=True))
        is_anchor = np.isin(np.arange(len(mentions)), [*labels.anchors])

        def overlaps(spans: Sequence[Sequence]) -> Mask:
            so_far = np.append(
                0, covered(*mentions.parses.locate_rows(mention_table(spans)), len(words)).cumsum()
            )
            return so_far[mentions.end] > so_far[mentions.first]

        words = mentions.parses.words.map(str.lower)
        is_whole = np.array([scope is None for scope in scopes], bool)
        is_known_type = np.array([not scope or type in scope.roles for scope, type in typed], bool)
        is_trigger = (is_known_type & ~overlaps([source.unsure for source in sources])) | is_anchor
        is_loose_process = words.isin(*process_types())[mentions.end - 1] & ~is_anchor & ~is_whole
        # GENIA labels single proteins and no families, so only the first corpus's lack of a label tells.
        is_entity = (
            overlaps([source.text.entities for source in sources]) | mentions.types.isin(SITE) | is_whole
        )
        is_entity |= ~np.array([source.is_merged for source in sources])[mentions.pmids]

        self._as_trigger = is_trigger
        self.as_filler = np.where(mentions.is_trigger, is_trigger & ~is_loose_process, is_entity)
        self._themeless = (
            np.array([not s or type in s.themeless for s, type in typed], bool) & ~is_loose_process
        )
        rows = [[not s or role in s.roles.get(type, ()) for role in self._roles] for s, type in typed]
        self._with_role = np.array(rows, bool).reshape(len(mentions), len(self._roles))
        self._themeless |= is_anchor

    def edges(self, pairs: Pairs) -> Mask:
        """Pairs × roles."""
        known = (
            self._with_role[pairs.triggers]
            & (self._as_trigger[pairs.triggers] & self.as_filler[pairs.others])[:, None]
        )
        return known | (self.labels.of_pairs(pairs)[:, None] == 1 + np.arange(len(self._roles)))

    def frames(self, frames: Frames) -> Mask:
        known = np.append(self.edges(frames.pairs)[frames.pair[:-1], frames.role[:-1]], True)
        doubtful = frames.edge_triggers[(~known & (frames.chance >= LIKELY_EDGE))[:-1]]
        has_theme = np.isin(frames.role[frames.members], np.flatnonzero(np.array(self._roles) == THEME)).any(
            axis=1
        )
        is_allowed = self._as_trigger[frames.triggers] & (has_theme | self._themeless[frames.triggers])
        return is_allowed & known[frames.members].all(axis=1) & ~np.isin(frames.triggers, doubtful)

    def events(self, frames: Frames, events: Sequence[Candidate]) -> Mask:
        """Those whose frames can all be judged."""
        known = np.flatnonzero(self.frames(frames))
        keys, judged = (
            {*zip(frames.triggers[known].tolist(), frames.arguments(known), strict=True)},
            list[bool](),
        )
        for trigger, arguments, *_ in events:
            is_known = (trigger, tuple(Argument(a.role, a.mention) for a in arguments)) in keys
            judged.append(is_known and all(judged[a.event] for a in arguments if a.event >= 0))
        return np.array(judged, bool)

"""The trained event model: edges, then frames, then whole events and their modifications."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import reduce
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eti_core.bundle import Bundle
from eti_core.corpora.event_lines import MODIFICATIONS
from eti_core.events.assembly import assemble
from eti_core.events.candidates import Candidate, Edges
from eti_core.events.context import FEATURE_VERSION, Context
from eti_core.events.decision import Decision
from eti_core.events.found import Found
from eti_core.events.frame_features import frame_inputs
from eti_core.events.frames import Frames
from eti_core.events.grammar import Grammar
from eti_core.events.hedges import with_hedges
from eti_core.events.mentions import Mentions
from eti_core.events.modifications import modification_inputs
from eti_core.events.pairs import Pairs
from eti_core.events.reader import Opinion, Page, Reader
from eti_core.events.tables import event_tables
from eti_core.events.triggers.model import TriggerModel
from eti_core.learning.arrays import Floats, Indices, Mask, number_within
from eti_core.learning.network import Network, probability
from eti_core.learning.vectors import Vectors
from eti_core.learning.weights import read_weights, write_weights
from eti_core.parses import Parses

MODEL = "events"
# A pair's features take about 4 kB. A batch of ordinary abstracts is one portion.
PAIRS_AT_ONCE = 30_000
# The chance, by the reader, that a pair has any role.
RULED_OUT = 0.01


class EventTables(NamedTuple):
    triggers: pa.Table
    events: pa.Table
    arguments: pa.Table


@dataclass(frozen=True)
class EventModel:
    grammar: Grammar
    decision: Decision
    # `edges`, `frames`, and one for each modification.
    networks: dict[str, Network]
    triggers: TriggerModel
    # Version 1 of the features has none.
    reader: Reader | None
    version: int = FEATURE_VERSION

    @classmethod
    def load(cls, bundle: Bundle, triggers: TriggerModel | None = None) -> Self:
        """`triggers` spares loading the bundle's trigger model a second time."""
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            stored, entry = json.loads((folder / "model.json").read_bytes()), bundle.models[MODEL]
            networks = {
                name: Network(read_weights(_file(folder, name), entry.checksums))
                for name in stored["networks"]
            }
            grammar, decision = Grammar(**stored["grammar"]), Decision(**stored["decision"])
            version = entry.feature_version
            reader = Reader(read_weights(_file(folder, "reader"))) if version > 1 else None
            return cls(grammar, decision, networks, triggers or TriggerModel.load(bundle), reader, version)

    def save(self, folder: Path) -> None:
        stored = {
            "grammar": asdict(self.grammar),
            "decision": asdict(self.decision),
            "networks": [*self.networks],
        }
        (folder / "model.json").write_text(json.dumps(stored))
        for name, network in {**self.networks, "reader": self.reader}.items():
            if network:
                write_weights(_file(folder, name), network.weights)

    def context(self, mentions: Mentions) -> Context:
        return Context(mentions, vectors_of(self.triggers, self.version), self.version)

    def propose(self, parses: Parses) -> pa.Table:
        return self.triggers.propose(with_stand_ins(parses, self.grammar))

    def predict(self, parses: Parses, proposals: pa.Table | None = None) -> EventTables:
        parses = with_stand_ins(parses, self.grammar)
        proposals = self.triggers.propose(parses) if proposals is None else proposals
        context = self.context(Mentions.of(parses, proposals))
        parts = (self._find(context, portion) for portion in context.mentions.trigger_portions(PAIRS_AT_ONCE))
        triggers, found = self._settle(proposals, reduce(Found.followed_by, parts))
        return EventTables(triggers, *event_tables(found))

    def _find(self, context: Context, triggers: Indices) -> Found:
        pairs = Pairs(context, self.grammar, triggers)
        opinion = self.reader.read(Page.of(pairs, vectors_of(self.triggers))) if self.reader else None
        frames = Frames.of(pairs, self.grammar, self._edge_scores(pairs, opinion), opinion)
        assembly = assemble(frames, probability(self.networks["frames"].scores(frame_inputs(frames))))
        found = self.decision.found(frames, self.grammar, assembly)
        return replace(found, flags=self.modifications(context, found.events))

    def _edge_scores(self, pairs: Pairs, opinion: Opinion | None) -> Floats:
        """The reader's word stands on the pairs that it rules out, which are two in five."""
        if not opinion:
            return self.networks["edges"].scores(pairs.inputs())
        scores, is_open = opinion.edges.copy(), pairs.probabilities(opinion.edges).sum(axis=1) >= RULED_OUT
        scores[is_open] = self.networks["edges"].scores(pairs.only(is_open).inputs())
        return scores

    def _settle(self, proposals: pa.Table, found: Found) -> tuple[pa.Table, Found]:
        """The proposals that have an event or are likely without one, numbered anew."""
        mentions = found.mentions
        confidence = self.decision.trigger_confidence(found)
        kept = mentions.is_trigger & (confidence >= self.decision.trigger_threshold)
        kept[[event.trigger for event in found.events]] = True
        places = np.flatnonzero(kept)
        places = places[np.argsort(mentions.rows[places])]
        ids = mentions.ids.copy()
        ids[places] = number_within(mentions.pmids[places])
        columns = {
            "trigger_id": pa.array(ids[places], pa.int32()),
            "confidence": pa.array(confidence[places]),
        }
        triggers = proposals.take(mentions.rows[places])
        triggers = pa.table({name: columns.get(name, triggers[name]) for name in triggers.column_names})
        return triggers, replace(found, mentions=replace(mentions, ids=ids))

    def modifications(self, context: Context, events: Sequence[Candidate]) -> Mask:
        """Whether each event is negated, and whether it is speculated."""
        inputs = modification_inputs(context, edges := Edges.of(events))
        flags = np.zeros((len(events), len(MODIFICATIONS)), bool)
        for name, threshold in self.decision.modifications.items():
            flags[:, MODIFICATIONS.index(name)] = probability(self.networks[name].scores(inputs)) >= threshold
        return with_hedges(context, edges, flags) if self.decision.modifications else flags


def vectors_of(triggers: TriggerModel, version: int = FEATURE_VERSION) -> Vectors:
    return (version > 1 and triggers.word_vectors) or triggers.vectors


def with_stand_ins(parses: Parses, grammar: Grammar) -> Parses:
    """The same entities, with a type that the models know in place of one that they do not."""
    types = parses.entities["type"]
    for type, known in grammar.stand_ins.items():
        types = pc.if_else(pc.equal(types, type), known, types)
    return parses.beside(
        parses.entities.set_column(parses.entities.column_names.index("type"), "type", types)
    )


def _file(folder: Path, network: str) -> Path:
    return folder / f"{network.lower()}.safetensors"

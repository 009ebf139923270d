"""The trained model of pairs: a reader and two networks give opinions, and trees weigh them."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from eti_core.claims.pairs.concepts import ConceptPairs
from eti_core.claims.pairs.features import pair_inputs
from eti_core.claims.pairs.opinions import Opinions
from eti_core.claims.pairs.reader import Page, PairReader
from eti_core.claims.pairs.scheme import CHEMICAL, DISEASE, RELATED, chances
from eti_core.claims.pairs.support import Support
from eti_core.learning.arrays import Floats, Mask
from eti_core.learning.network import Inputs, Network
from eti_core.learning.ranker import Ranker
from eti_core.learning.weights import read_weights, write_weights

# Two concepts that share no sentence need more than `LIKELY` from the trees to make a claim, and do not get
# it where the network gives them less than `HOPELESS`.
LIKELY, HOPELESS = 0.35, 0.08


class Verdicts(NamedTuple):
    """For each pair of concepts: the chances of being related, of being a side effect and of being new."""

    related: Floats
    induces: Floats
    novel: Floats


@dataclass(frozen=True)
class Advisers:
    """The models that give `Opinions`."""

    reader: PairReader
    of_mentions: Network
    of_concepts: Network

    def opinions(self, concepts: ConceptPairs, support: Support) -> Opinions:
        inputs = pair_inputs(concepts.pairs)
        return Opinions(
            concepts,
            support,
            self.reader.read(Page.of(concepts.pairs)),
            _scores(self.of_mentions, inputs),
            _scores(self.of_concepts, concepts.inputs(inputs)),
        )


@dataclass(frozen=True)
class PairModel:
    advisers: Advisers
    # For each field of `Verdicts`.
    trees: Mapping[str, Ranker]

    @classmethod
    def load(cls, folder: Path) -> Self:
        reader, *networks = (read_weights(_file(folder, name)) for name in Advisers.__dataclass_fields__)
        trees = {name: Ranker.load(_file(folder, name)) for name in Verdicts._fields}
        return cls(Advisers(PairReader(reader), *map(Network, networks)), trees)

    def save(self, folder: Path) -> None:
        for name, adviser in vars(self.advisers).items():
            write_weights(_file(folder, name), adviser.weights)
        for name, trees in self.trees.items():
            trees.save(_file(folder, name))

    def verdicts(self, opinions: Opinions) -> Verdicts:
        """Trees are not asked about pairs that no answer could make a claim of."""
        concepts, table, share_sentence = opinions.concepts, opinions.table, opinions.concepts.sizes > 0
        induces = _chances(self.trees["induces"], table, concepts.are(CHEMICAL, DISEASE))
        is_possible = share_sentence | (induces > LIKELY)
        is_hopeless = chances(opinions.both[:, RELATED.columns]).sum(axis=1) < HOPELESS
        related = _chances(self.trees["related"], table, is_possible | ~is_hopeless)
        is_possible = share_sentence | (related > 0.1) & (np.maximum(related, induces) > LIKELY)
        return Verdicts(related, induces, _chances(self.trees["novel"], table, is_possible))


def _chances(trees: Ranker, table: Floats, asked: Mask) -> Floats:
    """0 for the other rows. A `Ranker` that has one candidate at a time is a binary classifier."""
    found = np.zeros(len(table), np.float32)
    found[asked] = np.ravel(trees.probabilities(list(table[asked, None])))
    return found


def _scores(network: Network, inputs: Inputs) -> Floats:
    """Against that of "none"."""
    scores = network.scores(inputs)
    return scores[:, 1:] - scores[:, :1]


def _file(folder: Path, name: str) -> Path:
    return folder / f"{name}.safetensors"

"""Give mentions their identifiers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import NamedTuple, Self

from eti_core.bundle import Bundle
from eti_core.learning.arrays import Doubles
from eti_core.learning.ranker import Ranker
from eti_core.names.grounding.candidates import Finder
from eti_core.names.grounding.features import choices
from eti_core.names.grounding.knowledge import Knowledge
from eti_core.names.grounding.readings import Name, Reading, names_in, read_names
from eti_core.names.grounding.readings import Tagged as Tagged
from eti_core.names.grounding.rules import Verdict, decided, is_doubtful, is_far_from_humans, outside_mesh
from eti_core.vocabulary.model import Concept, Vocabulary

MODEL = "grounding"
FEATURE_VERSION = 1
THRESHOLD = 0.45
_RANKER = "ranker.safetensors"


class Link(NamedTuple):
    concept_id: str
    concept_name: str
    probability: float
    type: str
    """The concept's. It differs from the mention's only between Gene and Chemical."""


@dataclass(frozen=True)
class Grounder:
    finder: Finder
    ranker: Ranker
    threshold: float = THRESHOLD

    @classmethod
    def load(cls, bundle: Bundle, vocabulary: Vocabulary) -> Self:
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            return cls(Finder(Knowledge.load(folder), vocabulary), Ranker.load(folder / _RANKER))

    def save(self, folder: Path) -> None:
        self.finder.knowledge.save(folder)
        self.ranker.save(folder / _RANKER)

    def ground(self, texts: Sequence[Tagged]) -> list[list[list[Link]]]:
        """For each text and mention: no link where unsure, and several for a list."""
        readings = [read_names(tagged, self.finder.lookup) for tagged in texts]
        names = list(map(names_in, readings))
        options = choices(zip((t.text for t in texts), names, strict=True), self.finder)
        chances = iter(self.ranker.probabilities([c.features for own in options for c in own.values()]))
        ranked = [{name: _best(c.concepts, next(chances)) for name, c in own.items()} for own in options]
        return list(map(self._links, readings, names, ranked))

    def _links(
        self, readings: Sequence[Reading | None], names: Sequence[Name], ranked: Mapping[Name, Verdict]
    ) -> list[list[Link]]:
        lookup = self.finder.lookup
        found = {name: v for name in names if (v := self._verdict(name, ranked.get(name)))}
        species = (
            found[r.name][0].id for r in readings if r and r.name.type == "Species" and r.name in found
        )
        far = is_far_from_humans(species, lookup)
        links = {
            name: Link(concept.id, concept.name, probability, concept.type)
            for name, (concept, probability) in found.items()
            if not is_doubtful(name, concept, far, lookup)
        }
        return [self._whole_or_items(reading, links) if reading else [] for reading in readings]

    def _verdict(self, name: Name, ranked: Verdict | None) -> Verdict | None:
        if (verdict := decided(name, self.finder.lookup) or ranked) and verdict[1] >= self.threshold:
            return verdict
        return outside_mesh(name, self.finder.lookup)

    def _whole_or_items(self, reading: Reading, links: Mapping[Name, Link]) -> list[Link]:
        """A list may be better read as one name, as `head and neck cancer` is."""
        if not reading.items:
            return [links[reading.name]] if reading.name in links else []
        items = [*{links[name].concept_id: links[name] for name in reading.items if name in links}.values()]
        if not (whole := links.get(reading.name)):
            return items
        if not items:
            return [whole]
        lookup, (type, name, _) = self.finder.lookup, reading.name
        if len(items) < len(reading.items):
            is_surer = all(whole.probability > item.probability for item in items)
            return [whole] if is_surer or lookup.is_known(name, type) else items
        # A key has no slash, so `IL-1/2` has the senses of `IL-12`.
        senses = (s for s in lookup.senses(name, type) if ("/" in s.spelling) == ("/" in name))
        return [whole] if any(not sense.id.startswith("FPLX:") for sense in senses) else items


def _best(concepts: Sequence[Concept], chances: Doubles) -> Verdict:
    """A gene and its family are no rivals: `NGF` is either."""
    best = concepts[row := int(chances.argmax())]
    if best.type != "Gene" or len(concepts) == 1:
        return best, chances.item(row)
    agree = (other is best or other.id in best.parents or best.id in other.parents for other in concepts)
    return best, sum(compress(chances.tolist(), agree))

"""Train grounding on corpora whose mentions have identifiers, and store it in a bundle."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial

from eti_core.bundle import Bundle
from eti_core.corpora.sources import Source
from eti_core.corpora.standoff import AnnotatedText
from eti_core.errors import EtiError
from eti_core.learning.progress import progress
from eti_core.learning.ranker import Ranker, Ranking
from eti_core.learning.strings import stable_hash
from eti_core.names.grounding.answers import answered
from eti_core.names.grounding.candidates import Finder
from eti_core.names.grounding.examples import Example, as_written, with_definitions_hidden
from eti_core.names.grounding.knowledge import Knowledge
from eti_core.names.grounding.lexicon import Label, Lexicon
from eti_core.names.grounding.lookup import TRAINED_TYPES, Lookup
from eti_core.names.grounding.model import FEATURE_VERSION, MODEL, Grounder
from eti_core.names.grounding.nearby import NearIndex, learn_substitutes
from eti_core.names.grounding.spelling import Bag, bag_of, is_short_form
from eti_core.names.grounding.usage import Usage
from eti_core.vocabulary.model import Vocabulary

FOLDS = 10
_INDEXED = {"Gene": ("HGNC:", "FPLX:"), "Disease": ("MESH:", "MONDO:"), "Chemical": ("MESH:D",)}
"""The concepts that a near match may find. Rarer chemicals differ by a letter, so only their names do."""


def train_grounding(
    bundle: Bundle,
    corpora: Sequence[Sequence[AnnotatedText]],
    sources: Sequence[Source],
    abstracts: Iterable[str] = (),
) -> Bundle:
    """Where corpora label the same name in the same paper, the first counts."""
    trainer, settings = Trainer(Vocabulary.load(bundle), corpora), Ranking()
    knowledge = trainer.knowledge(Usage.of(abstracts, trainer.identify))
    if not (examples := list(trainer.examples(knowledge))):
        raise EtiError("the corpora have no identifier that the vocabulary knows, so nothing to learn from")
    ranker = Ranker.fit([e.choice.features for e in examples], [e.right for e in examples], settings)
    return Bundle.open(bundle.path).with_model(
        MODEL,
        Grounder(Finder(knowledge, trainer.vocabulary), ranker).save,
        feature_version=FEATURE_VERSION,
        labels=TRAINED_TYPES,
        training_data=sources,
        details={"ranking": asdict(settings), "names": len(examples)},
    )


class Trainer:
    def __init__(self, vocabulary: Vocabulary, corpora: Sequence[Sequence[AnnotatedText]]) -> None:
        self.vocabulary, self._lookup = vocabulary, Lookup(vocabulary, {})
        # Where a name recurs in a paper the last one is kept, which is thus the first corpus's.
        self._texts = [text for corpus in reversed(corpora) for text in answered(corpus, self._lookup)]
        self._labels = [*{label.place: label for text in self._texts for label in text.labels()}.values()]
        self._bags: dict[str, defaultdict[str, set[Bag]]] = {type: defaultdict(set) for type in TRAINED_TYPES}
        for type, spaces in _INDEXED.items():
            for name, id in vocabulary.spellings(type):
                if id.startswith(spaces) and not is_short_form(name):
                    self._bags[type][id].add(bag_of(name))

    def knowledge(self, usage: Usage) -> Knowledge:
        bags = {type: self._bags[type] for type in _INDEXED}
        return Knowledge(
            self._lexicons(self._labels),
            {t: NearIndex.of((id, bag) for id in own for bag in own[id]) for t, own in bags.items()},
            {t: learn_substitutes(((b, b) for b in own.values()), least=4) for t, own in bags.items()},
            usage,
        )

    def identify(self, name: str) -> list[str]:
        """For each type, the concept of a name, if its most trusted senses agree."""
        best: dict[str, tuple[str, set[str]]] = {}
        for sense in self._lookup.all_senses(name):
            kind, ids = best.setdefault(sense.type, (sense.kind, set()))
            ids.update([sense.id] if sense.kind == kind else [])
        return [
            id for type, (_, ids) in best.items() if type in TRAINED_TYPES and len(ids) == 1 for id in ids
        ]

    def examples(self, knowledge: Knowledge) -> Iterator[Example]:
        """A paper's names are described by what the other papers teach, as a new paper's will be."""
        for fold in progress(range(FOLDS), "Finding candidates"):
            others = [label for label in self._labels if _fold(label.paper) != fold]
            finder = Finder(replace(knowledge, lexicons=self._lexicons(others)), self.vocabulary)
            held_out = [text for text in self._texts if _fold(text.paper) == fold]
            for examples_in in (as_written, with_definitions_hidden):
                yield from {e.label.place: e for text in held_out for e in examples_in(text, finder)}.values()

    def _lexicons(self, labels: Sequence[Label]) -> dict[str, Lexicon]:
        return {
            type: Lexicon.of(
                [x for x in labels if x.type == type], self._bags[type], partial(self._exact, type)
            )
            for type in TRAINED_TYPES
        }

    def _exact(self, type: str, name: str) -> set[str]:
        return {sense.id for sense in self._lookup.all_senses(name) if sense.type == type}


def _fold(paper: str) -> int:
    return stable_hash(paper) % FOLDS

"""The entity tagger's word vectors, which the models of triggers, events and claims all read."""

from functools import lru_cache
from weakref import WeakValueDictionary

from eti_core.bundle import Bundle
from eti_core.learning.arrays import Floats
from eti_core.learning.strings import Strings
from eti_core.names.tagger import MODEL, EntityTagger

_LOADED = WeakValueDictionary[str, "WordVectors"]()


class WordVectors:
    """One model after another asks for the words of the same batch, so the last answer is kept."""

    def __init__(self, tagger: EntityTagger) -> None:
        self._look_up = lru_cache(maxsize=1)(tagger.lookup)

    @classmethod
    def load(cls, bundle: Bundle) -> "WordVectors":
        """Models that are loaded side by side share one."""
        bundle.require(MODEL)
        identity = bundle.models[MODEL].identity
        return _LOADED.get(identity) or _LOADED.setdefault(identity, cls(EntityTagger.load(bundle)))

    def lookup(self, words: Strings) -> Floats:
        return self._look_up(words)

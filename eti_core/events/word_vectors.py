"""The entity tagger's word vectors, which the models of triggers, events and claims all read."""

from weakref import WeakValueDictionary

from eti_core.bundle import Bundle
from eti_core.learning.arrays import Floats
from eti_core.learning.strings import Strings
from eti_core.names.tagger import MODEL, EntityTagger

_LOADED = WeakValueDictionary[str, "WordVectors"]()


class WordVectors:
    """One model after another asks for the words of the same batch, so the last answer is kept."""

    def __init__(self, tagger: EntityTagger) -> None:
        self._tagger = tagger
        self._last: tuple[Strings, Floats] | None = None

    @classmethod
    def load(cls, bundle: Bundle) -> "WordVectors":
        """Models that are loaded side by side share one."""
        bundle.require(MODEL)
        identity = bundle.models[MODEL].identity
        return _LOADED.get(identity) or _LOADED.setdefault(identity, cls(EntityTagger.load(bundle)))

    def lookup(self, words: Strings) -> Floats:
        if not (last := self._last) or last[0] is not words:
            last = self._last = words, self._tagger.lookup(words)
        return last[1]

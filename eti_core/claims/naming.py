"""The mentions that an end of an event stands for."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from eti_core.claims.aspects import aspect_of_word
from eti_core.claims.claim import Named
from eti_core.events.lexicon import NAME_WORDS, says
from eti_core.events.relations.ends import End
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.relations.tokens import Tokens

MOLECULES = ("Gene", "Chemical")
_ANY_TUMOUR = "MESH:D009369"
# These only say how a gene is regulated, or are too vague to ask about: transcription, gene expression,
# translation, phosphorylation, signalling, secretion, localisation, transport, synthesis, metabolism, growth.
_BARE_PROCESSES = frozenset(
    """GO:0006351 GO:0010467 GO:0010468 GO:2000144 GO:0006412 GO:0016310 GO:0023052 GO:0007165 GO:0046903
    GO:0007588 GO:0051179 GO:0006810 GO:0009058 GO:0008152 GO:0040007 GO:0009293""".split()  # noqa: SIM905
)


class Naming:
    def __init__(self, mentions: Iterable[Named], tokens: Tokens) -> None:
        self._tokens = tokens
        self._at = dict[int, tuple[Named, ...]]()
        self._counts = Counter[tuple[int, int]]()
        self._cancers = defaultdict[tuple[int, int], dict[str, Named]](dict)
        for mention in mentions:
            if mention.type not in (*MOLECULES, "Disease", "Variant", "Process"):
                continue
            for token in range(mention.first, mention.end):
                self._at[token] = (*self._at.get(token, ()), mention)
            self._counts[mention.pmid, mention.sentence_id] += 1
            is_specific = mention.type == "Disease" and mention.concept_id not in (None, _ANY_TUMOUR)
            if is_specific and says(mention.name, "tumour"):
                self._cancers[mention.pmid, mention.sentence_id].setdefault(mention.key, mention)

    def may_relate(self, event: Event) -> bool:
        """Whether its sentence has two mentions, without which it can make no claim."""
        return self._counts[event.pmid, event.sentence_id] > 1

    def entities(self, end: End) -> list[Named]:
        """Those after which the phrase adds nothing: not the tau of `tau toxicity`."""
        node, stop = end.node, max(end.node.end, end.phrase_end)
        if isinstance(node, Event) or node.type == "Cell":
            return []
        found = self._within(node.first, stop)
        last = max((mention.end for mention in found), default=0)
        found = [m for m in found if m.end == last and self._is_whole(m, stop)]
        # The entity `antibodies to VEGF` is not VEGF.
        words = map(self._tokens.word, range(node.first, min((m.first for m in found), default=0) - 1))
        if not end.path.is_turned and any(says(word, "blocker") for word in words):
            return []
        # `BRAF V600E` is the variant, but `insulin secretion` is no process of its own.
        return [m for m in found if m.first < node.end or m.type == "Variant"]

    def processes(self, event: Event) -> list[Named]:
        """The processes or diseases whose names end with its trigger, as `T cell proliferation` does."""
        return [
            mention
            for mention in self._at.get(event.end - 1, ())
            if mention.type in ("Process", "Disease")
            and mention.end == event.end
            and mention.concept_id not in _BARE_PROCESSES
        ]

    def as_named(self, end: End, mention: Named) -> End:
        """Without the sign of a word that the mention holds, as in `iron deficiency`."""
        node, path = end.node, end.path
        for token in range(mention.first, mention.end):
            is_own = token in path.triggers and path.triggers[0] != token
            is_beside = path.is_turned and not node.first <= token < node.end
            if (is_own or is_beside) and says(self._tokens.word(token), "loss", "blocker"):
                return end._replace(path=path._replace(sign=-path.sign))
        return end

    def is_bare(self, mention: Named) -> bool:
        return mention.concept_id in _BARE_PROCESSES

    def variants(self, node: Node) -> list[Named]:
        """The one beside a gene, as in `BRAF V600E`."""
        beside = self._tokens.beside(node.first, -1), self._tokens.beside(node.end - 1, 1)
        return [m for token in beside for m in self._at.get(token, ()) if m.type == "Variant"][:1]

    def specific(self, disease: Named) -> Named:
        """The tumour of `tumour growth` is the sentence's cancer, if it has only one."""
        cancers = self._cancers.get((disease.pmid, disease.sentence_id), {})
        return (
            next(iter(cancers.values()))
            if disease.concept_id == _ANY_TUMOUR and len(cancers) == 1
            else disease
        )

    def _within(self, first: int, end: int) -> list[Named]:
        return list({m.id: m for token in range(first, end) for m in self._at.get(token, ())}.values())

    def _is_whole(self, mention: Named, stop: int) -> bool:
        for token in range(mention.end, stop):
            word = self._tokens.word(token)
            if mention.type in (*MOLECULES, "Variant"):
                is_same = bool(aspect_of_word(word)) or says(word, "part", "loss")
            else:
                is_same = says(word, "course")
            if not (is_same or NAME_WORDS["transparent"].fullmatch(word) or word in "-()"):
                return False
        return True

"""What the words around an entity or a trigger say, where no event says it."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile

from eti_core.events.lexicon import NAME_WORDS, says
from eti_core.events.relations.affixes import affix_beside
from eti_core.events.relations.event_graph import Event, Node
from eti_core.events.relations.polarity import MUTATION, is_regulation, sign_of
from eti_core.events.relations.tokens import Span, Tokens
from eti_core.events.scheme import CHEMICAL, GENE

_DRUGS = (CHEMICAL, "Simple_chemical")
_MAX_MODIFIED = 4
_MAX_LISTED = 4


class Wording:
    """`counted` holds the tokens of the triggers that a claim has taken in already, its own first."""

    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens

    def event_sign(self, event: Event) -> int | None:
        """As `sign_of`, with what `negatively`, `inactivating` or the `anti` of `antiangiogenic` adds."""
        t, sign = self.tokens, sign_of(event)
        if sign == 0 and (event.type == MUTATION or says(event.text, "change")):
            return self._mutation_sign(event)
        if sign is None or not is_regulation(event):
            return sign
        if "Cause" in event.roles and self.is_earlier_state(event):
            return -sign
        modifier = t.beside(event.first, -1)
        if not sign and t.word(t.step(modifier, -1)) not in ("and", "or"):
            sign = says(t.word(modifier), "positive") - says(t.word(modifier), "negative")
        # The corpora put the sign of `anti` on `effect`, so a Negative_regulation has it already.
        for theme in event.fillers("Theme"):
            if sign >= 0 and self._is_opposed(theme):
                return -1 if 0 <= event.first - theme.end < _MAX_MODIFIED else -sign
        return sign

    def sign(self, entity: Node, counted: Sequence[int], is_subject: bool) -> int | None:
        """-1 for the VEGF of `VEGF siRNA` or `loss of VEGF`, 0 for that of `VEGF mutation`, or else None."""
        t = self.tokens
        if _names_blocker(entity.text):
            return None
        places = self._word_after(entity), self._word_before(entity, counted)
        after = "" if places[0] in counted else t.word(places[0])
        before = "" if places[1] in counted else t.word(places[1])
        if says(after, "loss") or says(before, "loss", "lowering"):
            return -1
        if says(after, "change") or says(before, "change"):
            return 0
        if not is_subject:
            if self.is_divisor(entity):
                return 0
            return -1 if self.is_lessened(entity, counted) else None
        if entity.type in _DRUGS:
            # `The U0126 inhibitor` is U0126.
            is_eaten = says(t.word(t.step(entity.end - 1, 1)), "eating")
            return -1 if is_eaten and self._is_lowered(entity, counted) else None
        # In `anti-VEGF blockade`, the trigger has lowered VEGF already.
        is_blocked = places[0] not in counted[1:] and (says(after, "blocker") or says(before, "blocker"))
        return -1 if is_blocked or self._is_lowered(entity, counted) else None

    def is_lessened(self, node: Node, counted: Sequence[int]) -> bool:
        """Whether the model skipped the middle of `reversed the decrease in A` or `led to reduced growth`."""
        t = self.tokens
        word = t.top(node)
        while t.modifies[word] and word < t.head(word) not in counted:
            word = t.head(word)
        if t.label(word) == "pobj" and t.word(t.head(word)) in ("of", "in"):
            noun = t.head(t.head(word))
            if noun not in counted and says(t.word(noun), "lowering", "loss"):
                return t.tag(noun).startswith("NN") and counted[0] in t.above(noun)
        if t.word(t.head(word)) == "to" and says(
            t.word(resistance := t.step(t.head(word), -1)), "resistance"
        ):
            return resistance not in counted and counted[0] < resistance
        for token in range(word - 1, max(word - _MAX_MODIFIED - 2, -1), -1):
            if t.head(token) == word and t.modifies[token] and says(t.word(token), "lowered"):
                is_inside = token in t.entity_at or token in counted or t.word(token) in ("low", "lower")
                return not is_inside and t.word(t.step(token, -1)) in ("the", "a", "to", "in")
        return False

    def is_divisor(self, node: Span) -> bool:
        """As Bcl-2 is in `the Bax/Bcl-2 ratio`."""
        t = self.tokens
        if t.word(t.step(node.first, -1)) != "/":
            return False
        around = (*t.before(node.first, 2 * _MAX_MODIFIED), *t.after(node.end - 1, 2))
        return any(says(t.word(token), "ratio") for token in around)

    def described(self, entity: Node, counted: Sequence[int]) -> int | None:
        """The end of `PTEN-deficient cells`, where a word for loss only says which cells are meant."""
        t = self.tokens
        if (word := affix_beside(entity, t)) < entity.end:
            word = t.beside(entity.end - 1, 1)
            if not says(t.word(word), "loss", "change") or not t.modifies[word]:
                return None
        if word == counted[0]:
            return None
        for token in t.after(word, _MAX_MODIFIED):
            if t.tag(token).startswith("NN") and not t.modifies[token]:
                is_cells = t.tag(token) == "NNS" or token in t.entity_at
                return token + 1 if is_cells else None
            if t.tag(token) in ("IN", "CC", ",") or t.is_verb(token):
                break
        return None

    def phrase_end(self, entity: Node, counted: Sequence[int]) -> int:
        """With a noun that the entity modifies: what inhibits `tau toxicity` need not inhibit tau."""
        t, head = self.tokens, entity.end - 1
        while t.modifies[head] and head < t.head(head) < entity.end + _MAX_MODIFIED:
            head = t.head(head)
        if not (places := range(entity.end, head + 1)):
            return entity.end
        tags = [t.tag(token) for token in places]
        if not tags[-1].startswith("NN") or {"CC", ",", "-LRB-", "-RRB-"} & {*tags}:
            return entity.end
        words = range(entity.end, min({*counted} & {*places}, default=places.stop))
        kept = list(
            dropwhile(lambda token: NAME_WORDS["transparent"].fullmatch(t.word(token)), reversed(words))
        )
        return kept[0] + 1 if kept and t.tag(kept[0]).startswith("NN") else entity.end

    def is_presupposed(self, event: Event) -> bool:
        """Whether it is stated as a given, as in `VEGF-induced growth` or `its induction by VEGF`."""
        return self.is_hyphenated(event) or self.tokens.tag(event.end - 1) in ("NN", "NNS", "JJ", "VBN")

    def is_hyphenated(self, event: Event) -> bool:
        return self.tokens.word(self.tokens.step(event.first, -1)) == "-"

    def is_part_of_name(self, event: Event) -> bool:
        """As `induced` is of `PTEN-induced kinase 1`."""
        name = self.tokens.entity_at.get(event.first)
        return name is not None and name.first < event.first and event.end < name.end

    def is_backwards(self, event: Event) -> bool:
        """In `the p53-activating drug A` and `the MEK inhibitor A`, what stands first is not the Cause."""
        t = self.tokens
        if not says(event.text, "acting") or t.word(t.step(event.end - 1, 1)) == "of":
            return False
        if t.tag(event.first) == "VBG" and t.has_object[event.first] and not self.is_hyphenated(event):
            return False
        is_first = any(cause.end - 1 == t.beside(event.first, -1) for cause in event.fillers("Cause"))
        themes = event.fillers("Theme")
        return is_first and all(node.first >= event.end and not isinstance(node, Event) for node in themes)

    def is_earlier_state(self, event: Event) -> bool:
        """In `A corrected the reduced expression of B`, A did the opposite of reducing it."""
        t = self.tokens
        if not event.text.endswith("ed") or t.word(t.step(event.first, -1)) != "the":
            return False
        verb = t.word(t.step(t.step(event.first, -1), -1))
        is_undone = says(verb, "restoring", "normalising", "reversing", "improving")
        return is_undone and all(c.end < event.first for c in event.fillers("Cause"))

    def agent(self, event: Event) -> Node | None:
        """The gene of `is metabolized by CYP1A2`, which the corpora do not mark."""
        t = self.tokens
        by = next((token for token in t.after(event.end - 1, 2) if t.word(token) == "by"), -1)
        if t.tag(event.end - 1) != "VBN" or by < 0:
            return None
        entity = next(filter(None, map(t.entity_at.get, t.after(by, _MAX_MODIFIED))), None)
        return entity if entity and entity.type == GENE and t.head(t.top(entity)) == by else None

    def _mutation_sign(self, event: Event) -> int:
        """`Inactivating` and `loss-of-function` mutations lower a gene, and `activating` ones raise it."""
        t = self.tokens
        first = min([event.first, *(theme.first for theme in event.fillers("Theme"))])
        for token in (t.beside(event.first, -1), t.beside(first, -1)):
            word = t.word(t.beside(t.beside(token, -1), -1) if t.word(token) == "function" else token)
            if says(word, "loss", "gain"):
                return 1 if says(word, "gain") else -1
        return 0

    def _is_opposed(self, node: Node) -> bool:
        if not isinstance(node, Event) or is_regulation(node):
            return False
        return says(node.text, "anti") or self.tokens.word(self.tokens.beside(node.first, -1)) == "anti"

    def _is_lowered(self, entity: Node, counted: Sequence[int]) -> bool:
        """As in `dominant-negative Ras`, `targeting VEGF`, `low VEGF levels` and `low levels of VEGF`."""
        t = self.tokens
        token, amount = t.step(entity.first, -1), t.step(entity.end - 1, 1)
        if token in counted:
            return False
        if t.word(token) == "negative":
            return t.word(t.beside(token, -1)) == "dominant"
        if t.word(token) == "targeting":
            return t.word(t.step(token, -1)) in ("", "of")  # Elsewhere, it is how something else acts.
        if t.word(token) == "of":
            amount = t.step(token, -1)
            token = t.step(amount, -1)
        is_lowering = says(t.word(token), "lowered") and t.modifies[token] and token not in counted
        return bool(is_lowering) and says(t.word(amount), "amount")

    def _list_start(self, entity: Node) -> int:
        """The first token of the list of entities that this one is in."""
        t = self.tokens
        for _ in range(_MAX_LISTED):
            if t.label(word := t.top(entity)) != "conj" or t.head(word) not in t.entity_at:
                break
            entity = t.entity_at[t.head(word)]
        return entity.first

    def _list_end(self, entity: Node) -> int:
        """The last token of `A and B` or of `glutathione (GSH)`, whichever part the entity is."""
        t, last = self.tokens, entity.end - 1
        for _ in range(_MAX_LISTED):
            joint = t.step(last, 1)
            other = t.entity_at.get(t.step(joint, 1))
            if t.word(joint) == ")":
                last = joint
            elif t.word(joint) in ("(", "and", "or", "/") and other and other.type == entity.type:
                last = other.end - 1
            else:
                break
        return last

    def _word_after(self, entity: Node) -> int:
        """The word that may say what became of the entity. In `TSP-1 inhibition of growth`, none does."""
        t = self.tokens
        token = t.beside(self._list_end(entity), 1)
        if NAME_WORDS["filler"].fullmatch(t.word(token)):
            token = t.beside(token, 1)
        is_agent = t.word(token).endswith(("tion", "ade")) and t.word(t.step(token, 1)) == "of"
        is_verb = t.is_verb(token) and (t.tag(token) == "VBZ" or t.has_object[token])
        return -1 if is_agent or is_verb else token

    def _word_before(self, entity: Node, counted: Sequence[int]) -> int:
        """Likewise. In `inhibition of VEGF-induced growth`, what is inhibited is not VEGF."""
        t = self.tokens
        token = t.beside(self._list_start(entity), -1)
        for _ in range(_MAX_MODIFIED):
            is_plain = t.tag(token) == "JJ" and not says(t.word(token), "loss", "change", "blocker")
            if is_plain or t.word(token) in ("the", "both", "either"):
                token = t.beside(token, -1)
            else:
                break
        word = t.word(token)
        if NAME_WORDS["link"].fullmatch(word):
            token = t.beside(token, -1)
        elif not (word.endswith("ing") or word.startswith("knock") or word in ("anti", "mutant")):
            return -1
        if not says(t.word(token), "loss", "lowering", "change", "blocker"):
            return -1
        holders = (t.head(at) for at in t.above(counted[0]) if t.label(at) in ("prep", "dobj"))
        is_hyphenated = t.word(t.step(entity.end - 1, 1)) == "-" and entity.end + 1 == counted[0]
        return -1 if token in holders or (is_hyphenated and t.word(token) != "anti") else token


@lru_cache(maxsize=1 << 14)
def _names_blocker(name: str) -> bool:
    """`A neutralizing VEGF antibody` is the antibody."""
    return any(says(word, "blocker") for word in name.replace("-", " ").split())

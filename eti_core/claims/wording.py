"""What the words around an entity or a trigger say, where no event says it."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from eti_core.claims.event_graph import Event, Node
from eti_core.claims.polarity import CHANGE, LOSS
from eti_core.parses import Parses
from eti_core.strings import Strings

_BLOCKER = re.compile(r"inhibitors?|antagonists?|blockers?|antibod(y|ies)|s[ih]rnas?|rnai|anti(sense|\b)")
_DRUGS = ("Drug_or_compound", "Simple_chemical")
_FILLERS = ("gene", "protein", "receptor", "specific")
_LINKS = ("of", "to", "against", "in", "for", "targeting", "down", "out")
# Only before a name do these say that it is lowered. After it, they may be what it does.
_LOWERING = re.compile(
    r"(knock|block|inhibit|suppress|reduc|decreas|lower)ing|suppression|reduction|decrease"
)
# `VEGF levels` and `VEGF treatment` are VEGF.
_TRANSPARENT = re.compile(
    r"(activit(y|ie)|activation|function|level|concentration|content|amount|dose|(over)?expression|production"
    r"|gene|protein|mrna|transcript|peptide|molecule|kinase|enzyme|(pre)?treatment|therap(y|ie)|administration"
    r"|injection|infusion|exposure|stimulation|supplementation|intake|use|group)s?"
)
_MAX_MODIFIED = 4


class Wording:
    """`counted` holds the tokens of the triggers that a claim has taken in already, its own first."""

    def __init__(self, parses: Parses) -> None:
        self._parses = parses
        self._modifies = parses.dependencies.isin("compound", "amod", "nmod", "npadvmod", "nummod")

    def sign(self, entity: Node, counted: Sequence[int], is_subject: bool) -> int | None:
        """-1 for the VEGF of `VEGF siRNA` or `loss of VEGF`, 0 for that of `VEGF mutation`, or else None."""
        tokens = self._word_after(entity), self._word_before(entity, counted)
        after, before = (self._word(token) if token not in counted else "" for token in tokens)
        if _BLOCKER.search(entity.text.lower()):
            return None  # `A neutralizing VEGF antibody` is the antibody.
        if LOSS.fullmatch(after) or LOSS.fullmatch(before) or _LOWERING.fullmatch(before):
            return -1
        if CHANGE.fullmatch(after) or CHANGE.fullmatch(before):
            return 0
        # `The U0126 inhibitor` is U0126, and in `anti-VEGF blockade` the trigger has lowered VEGF already.
        if is_subject and entity.type not in _DRUGS and tokens[0] not in counted[1:]:
            return -1 if _BLOCKER.fullmatch(after) or _BLOCKER.fullmatch(before) else None
        return None

    def name(self, entity: Node, counted: Sequence[int]) -> str:
        """The entity, with a noun that it modifies: what inhibits `tau toxicity` need not inhibit tau."""
        parses, head = self._parses, entity.end - 1
        while self._modifies[head] and head < parses.heads[head] < entity.end + _MAX_MODIFIED:
            head = parses.heads[head]
        tokens = range(entity.end, head + 1)
        tags = [_at(parses.tags, token) for token in tokens]
        if not tags or not tags[-1].startswith("NN") or {"CC", ",", "-LRB-", "-RRB-"} & {*tags}:
            return entity.text
        words = [token for token in tokens if token < min({*counted} & {*tokens}, default=tokens.stop)]
        kept = list(dropwhile(lambda token: _TRANSPARENT.fullmatch(self._word(token)), reversed(words)))
        if not kept or not _at(parses.tags, kept[0]).startswith("NN"):
            return entity.text
        return entity.text + "".join(
            " " * int(parses.starts[token] > parses.ends[token - 1]) + _at(parses.words, token)
            for token in reversed(kept)
        )

    def is_presupposed(self, event: Event) -> bool:
        """Whether it is stated as a given, as in `VEGF-induced growth` or `its induction by VEGF`."""
        is_hyphenated = self._word(self._step(event.first, -1)) == "-"
        return is_hyphenated or _at(self._parses.tags, event.end - 1) in ("NN", "NNS", "JJ", "VBN")

    def _word_after(self, entity: Node) -> int:
        """The word that may say what became of the entity. In `TSP-1 inhibition of growth`, none does."""
        token = self._beside(entity.end - 1, 1)
        if self._word(token) in _FILLERS:
            token = self._beside(token, 1)
        is_agent = self._word(token).endswith(("tion", "ade")) and self._word(self._step(token, 1)) == "of"
        return -1 if is_agent else token

    def _word_before(self, entity: Node, counted: Sequence[int]) -> int:
        """Likewise. In `inhibition of VEGF-induced growth`, what is inhibited is not VEGF."""
        token = self._beside(entity.first, -1)
        if self._word(token) == "the":
            token = self._beside(token, -1)
        if self._word(token) in _LINKS:
            token = self._beside(token, -1)
        elif not (self._word(token).endswith("ing") or self._word(token) in ("anti", "mutant")):
            return -1
        below, heads = counted[0], self._parses.heads
        while heads[below] not in (-1, token):
            below = heads[below]
        holds_claim = heads[below] == token and _at(self._parses.dependencies, below) in ("prep", "dobj")
        is_hyphenated = self._word(self._step(entity.end - 1, 1)) == "-" and entity.end + 1 == counted[0]
        return -1 if holds_claim or (is_hyphenated and self._word(token) != "anti") else token

    def _beside(self, token: int, step: int) -> int:
        """The next word in that direction, past a hyphen."""
        token = self._step(token, step)
        return self._step(token, step) if self._word(token) == "-" else token

    def _step(self, token: int, step: int) -> int:
        """-1 is outside the sentence."""
        bounds, row = self._parses.sentence_bounds, self._parses.sentence_rows[token]
        return token + step if token >= 0 and bounds[row] <= token + step < bounds[row + 1] else -1

    def _word(self, token: int) -> str:
        return _at(self._parses.words, token).lower() if token >= 0 else ""


def _at(column: Strings, token: int) -> str:
    return column.values[column.codes[token]]

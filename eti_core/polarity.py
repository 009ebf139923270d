"""Which way an event or an entity points, by the type of the event and by the words that state it.

Corpora type `knockdown` as a Planned_process and `deficiency` as a Gene_expression, and often leave
`inhibitor` unmarked. Going by types alone would turn such a claim into its opposite.
"""

import re
from collections.abc import Collection

from eti_core.event_graph import Event, Node
from eti_core.parses import Parses

SIGNS = {"Positive_regulation": 1, "Negative_regulation": -1, "Regulation": 0}
# `Neuronal loss` is a Death of neurons, and its type already says so.
_DESTRUCTIVE = {"Death", "Cell_death", "Breakdown", "Catabolism", "Protein_catabolism"}

_LOSS = re.compile(
    r"(knock(ed|ing|s)?[- ]?(down|out)s?|silenc\w+|delet\w+|deplet\w+|deficien\w+|haploinsufficien\w+"
    r"|insufficien\w+|ablat\w+|loss|lost|lack\w*|absen\w+|null|ko|remov\w+|withdrawal|depriv\w+|resect\w+"
    r"|excis\w+|neutrali[sz]\w+|inactivat\w+|blockade|inhibition|under-?express\w+|down-?regulation)"
)
_CHANGE = re.compile(r"muta(nts?|tions?|ted|ting)|variants?|polymorphisms?")
_BLOCKER = re.compile(r"inhibitors?|antagonists?|blockers?|antibod(y|ies)|s[ih]rnas?|rnai|antisense")
_SURVIVAL = re.compile(r"surviv\w+|viab\w+")
_BEFORE_NAME = {"of", "to", "against", "in", "for", "targeting"}


def is_regulation(event: Event) -> bool:
    return event.type in SIGNS


def sign_of(event: Event) -> int | None:
    """How an event changes its Theme, or None if it is a process in its own right."""
    words = event.text.lower()
    if event.type not in _DESTRUCTIVE and _LOSS.fullmatch(words):
        return -1
    if _CHANGE.fullmatch(words):
        return 0
    return SIGNS.get(event.type)


def is_survival(event: Event) -> bool:
    """Corpora mark survival as a Death that is negated."""
    return event.type in _DESTRUCTIVE and _SURVIVAL.search(event.text.lower()) is not None


def is_denied(event: Event) -> bool:
    """Whether the text denies the event, beyond what a trigger such as `deficiency` says by itself."""
    negative_word = is_survival(event) or (not is_regulation(event) and sign_of(event) == -1)
    return event.negated and not negative_word


class Wording:
    """What the words around a node say, where no event says it."""

    def __init__(self, parses: Parses) -> None:
        self._words, self._tags = parses.words.map(str.lower), parses.tags
        self._bounds, self._rows = parses.sentence_bounds, parses.sentence_rows

    def sign(self, entity: Node, counted: Collection[int]) -> int:
        """-1 for the VEGF of `VEGF siRNA` or `loss of VEGF`, 0 in `VEGF mutation`, and otherwise 1.

        The tokens in `counted` belong to triggers whose signs are in the claim already.
        """
        row = self._rows[entity.first]
        # Nothing can block a blocker's target by way of its own name: `the U0126 inhibitor` is U0126.
        can_be_blocked = entity.type not in ("Drug_or_compound", "Simple_chemical")
        can_be_blocked &= not _BLOCKER.search(entity.text.lower())

        def beside(token: int, step: int) -> tuple[int, str]:
            if self._word(token, row) == "-":
                token += step
            return token, self._word(token, row)

        after, before = beside(entity.end, 1), beside(entity.first - 1, -1)
        if after[1] in ("gene", "receptor", "specific", "protein"):
            after = beside(after[0] + 1, 1)
        if before[1] == "the":
            before = beside(before[0] - 1, -1)
        if before[1] in _BEFORE_NAME:
            before = beside(before[0] - 1, -1)
        elif before[1] == "anti":
            return -1 if can_be_blocked and before[0] not in counted and after[0] not in counted else 1
        elif before[1] not in ("lacking", "silencing", "deleting", "depleting", "mutant"):
            before = -1, ""
        for token, word in (after, before):
            if token not in counted:
                if _LOSS.fullmatch(word) or (can_be_blocked and _BLOCKER.fullmatch(word)):
                    return -1
                if _CHANGE.fullmatch(word):
                    return 0
        return 1

    def is_presupposed(self, event: Event) -> bool:
        """Whether it is stated as a given, as in `VEGF-induced growth` or `its induction by VEGF`."""
        tag = self._tags.values[self._tags.codes[event.end - 1]]
        return (
            tag in ("NN", "NNS", "JJ", "VBN") or self._word(event.first - 1, self._rows[event.first]) == "-"
        )

    def _word(self, token: int, row: int) -> str:
        within = self._bounds[row] <= token < self._bounds[row + 1]
        return self._words.values[self._words.codes[token]] if within else ""

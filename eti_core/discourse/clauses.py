"""The words that carry what a stretch of text states, read off the dependency tree."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from eti_core.parses import Parses

# These say little more than that their object, or their passive subject, took place.
LIGHT_VERBS = """
be cause demonstrate detect display elicit evoke exert exhibit find have induce note observe occur play
produce report reveal see show undergo
""".split()  # noqa: SIM905
LIGHT_PHRASES = frozenset(
    [("result", "in"), ("lead", "to"), ("associate", "with"), ("accompany", "by"), ("capable", "of")]
)
DENIALS = frozenset(["not", "no", "never", "neither", "nor", "none", "fail", "unable", "insufficient"])
QUESTIONS = frozenset(["whether", "if", "how", "why"])
# The model of senses is trained with these.
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")


class Side(NamedTuple):
    """One argument of a connective: its tokens, and the one from which most of them hang."""

    tokens: frozenset[int]
    head: int


class Statement(NamedTuple):
    token: int
    denied: bool
    """Whether a word on the way to it denies it, as in `did not lead to growth`."""


class Clauses:
    """A batch's trees, to be walked down from a few of their words."""

    def __init__(self, parses: Parses) -> None:
        # A memoryview gives a Python number, several times as fast as an array gives one of NumPy's.
        self.heads = parses.heads.data
        self.roles, self.tags = parses.dependencies.tolist(), parses.tags.tolist()
        self.lemmas = parses.lemmas.map(str.lower).tolist()
        self._by_head = np.argsort(parses.heads, kind="stable").data
        self._bounds = np.bincount(parses.heads + 1, minlength=len(parses.heads) + 1).cumsum().data

    def side(self, tokens: frozenset[int]) -> Side | None:
        """Tokens that are scattered over the tree are no side: either they or the parse are wrong."""
        tops = [token for token in tokens if self.heads[token] not in tokens]
        if len(tops) == 1:
            return Side(tokens, tops[0])
        for top in tops:
            below = [top]
            for token in below:
                below += tokens.intersection(self._all(token))
            if len(below) > len(tokens) / 2:
                return Side(tokens, top)
        return None

    def statements(self, side: Side, triggers: Container[int]) -> Iterator[Statement]:
        """The triggers at the head, at the words coordinated with it, and at what these only introduce."""
        pending = [Statement(side.head, False)]
        for token, denied in pending:
            # A conjunct with its own subject is another clause, which has its own connective.
            pending += [
                Statement(conjunct, denied)
                for conjunct in self.children(token, side.tokens, "conj")
                if self.is_noun(conjunct) == self.is_noun(token)
                and not self.children(conjunct, side.tokens, *SUBJECTS)
            ]
            if token in triggers:
                yield Statement(token, denied)
            if token not in triggers or self.lemmas[token] in LIGHT_VERBS:
                denied |= self._has(token, side.tokens, DENIALS)
                pending += [Statement(word, denied) for word in self._content(token, side.tokens)]

    def is_asked(self, side: Side) -> bool:
        """Whether the side is part of a question, as in `we tested whether`."""
        return any(
            self.lemmas[child] in ("whether", "why")
            for word in self.above(side.head)
            for child in self._all(word)
        )

    def opens_its_sentence(self, side: Side) -> bool:
        """Whether the side is a main or reported clause, with no other main clause before it."""
        earlier = (c for c in self._all(side.head) if c < side.head and c not in side.tokens)
        return self.roles[side.head] in ("ROOT", "ccomp") and all(self.roles[c] != "ccomp" for c in earlier)

    def is_noun(self, token: int) -> bool:
        return self.tags[token].startswith("NN")

    def above(self, token: int) -> Iterator[int]:
        """The token, its head, and so on up to the root."""
        while token >= 0:
            yield token
            token = self.heads[token]

    def children(self, token: int, tokens: Container[int], *roles: str) -> list[int]:
        return [c for c in self._all(token) if c in tokens and (not roles or self.roles[c] in roles)]

    def _all(self, token: int) -> Iterable[int]:
        return self._by_head[self._bounds[token] : self._bounds[token + 1]]

    def _content(self, token: int, tokens: Container[int]) -> list[int]:
        """The dependents that a word only introduces."""
        lemma = self.lemmas[token]
        # The parser also makes a complement of the clause before a semicolon.
        if clauses := [clause for clause in self.children(token, tokens, "ccomp") if clause > token]:
            return [clause for clause in clauses if not self._has(clause, tokens, QUESTIONS)]
        if infinitives := self.children(token, tokens, "xcomp"):
            return infinitives
        for preposition in self.children(token, tokens, "prep", "agent"):
            if (lemma, self.lemmas[preposition]) in LIGHT_PHRASES:
                return self.children(preposition, tokens, "pobj", "pcomp")
        if lemma not in LIGHT_VERBS:
            return []
        objects = self.children(token, tokens, "acomp", "attr", "oprd", "dobj")
        return objects or self.children(token, tokens, "nsubj" if lemma == "occur" else "nsubjpass")

    def _has(self, token: int, tokens: Container[int], lemmas: Container[str]) -> bool:
        return any(self.lemmas[word] in lemmas for word in (token, *self.children(token, tokens)))

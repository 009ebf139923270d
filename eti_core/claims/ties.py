"""The words that tie the two mentions of a claim together: the path between them in the parse."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from eti_core.claims.claim import Claim
from eti_core.events.lexicon import says
from eti_core.events.relations.tokens import Tokens

# A verb that is joined in one of these ways has a clause of its own.
_APART = ("conj", "advcl", "parataxis", "ccomp", "dep")
# A verb that is joined in one of these ways is part of the clause above it.
_WITHIN = ("xcomp", "pcomp", "prep", "acl")
_EQUATING = ("appos", "nsubj", "nsubjpass", "attr", "oprd", "relcl", "xcomp")
_EXEMPLIFYING = ("as", "like", "including")


class Ties:
    """Several claims may be on the same two mentions, and several rules ask for each one's tie."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens, self._found = tokens, dict[tuple[int, int], Tie | None]()

    def of(self, claim: Claim) -> "Tie | None":
        """None if the mentions are in different sentences, or very far apart."""
        t = self._tokens
        if (ends := (t.top(claim.subject), t.top(claim.object))) not in self._found:
            sides = t.path(*ends)
            self._found[ends] = sides and Tie(t, sides)
        return self._found[ends]


class Tie:
    def __init__(self, tokens: Tokens, sides: tuple[list[int], list[int]]) -> None:
        """`sides` go from the subject, and from the object, up to the lowest word that is above both."""
        self.tokens, self.sides, self.top = tokens, sides, sides[0][-1]

    @cached_property
    def words(self) -> list[int]:
        """The path, less the verb of another clause: the `was` of `A was not toxic and improved B`."""
        t, (one, other) = self.tokens, self.sides
        words = one + other[:-1]
        apart = [
            t.head(low) for low in words if t.is_verb(low) and low != self.top and t.label(low) in _APART
        ]
        return [token for token in words if not (token in apart and t.is_verb(token))] if apart else words

    def frame(self) -> Iterator[int]:
        """What the path hangs from, up to its clause's verb: `to assess the effect of` A on B."""
        t = self.tokens
        for low, high in pairwise(t.above(self.top)):
            if t.is_verb(low) and t.label(low) not in _WITHIN:
                return
            yield high

    def is_description(self) -> bool:
        """Whether one mention only describes the other, as in `A-induced B` or `A, an inhibitor of B`."""
        t = self.tokens
        links = [token for side in self.sides for token in side[:-1]]
        if t.is_verb(self.top) and not t.modifies[self.top]:
            return False
        if all(t.modifies[token] or t.label(token) == "appos" for token in links):
            return True
        if any(t.tag(token) == "MD" or t.label(token) == "relcl" for token in links):
            return False
        return self.ligand() >= 0 or any(
            len(side) > 1
            and len(other) <= 2
            and t.label(side[-2]) in ("appos", "acl")
            and t.tag(side[-2]) != "VB"
            for side, other in (self.sides, self.sides[::-1])
        )

    def ligand(self) -> int:
        """The word for what the subject is to the object, as in `A is an inhibitor of B`, or else -1."""
        t, (subject, object) = self.tokens, self.sides
        if not (nouns := [token for token in object if says(t.word(token), "ligand")]):
            return -1
        noun, place = nouns[0], object.index(nouns[0])
        if any(t.is_verb(token) for token in object[:place]):
            return -1
        # The subject may be any member of a list, but not of one that has the noun as another member.
        start = next((n for n, token in enumerate(subject) if t.label(token) != "conj"), len(subject))
        links = (*subject[start:-1], *object[place:-1])
        is_listed = t.label(noun) == "conj" or t.label(t.step(noun, 1)) == "cc"
        return noun if links and not is_listed and all(map(self._equates, links)) else -1

    def _equates(self, token: int) -> bool:
        t = self.tokens
        if t.label(token) == "dobj":
            return token in self.sides[0]  # `We identified A as an inhibitor of B`
        is_example = t.word(t.head(token) if t.label(token) == "pobj" else token) in _EXEMPLIFYING
        return is_example or bool(t.modifies[token]) or t.label(token) in _EQUATING

"""From the chances of pairs to claims: which are kept, in which sentence, and with which predicate."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from eti_core.claims.aspects import ACTIVITY
from eti_core.claims.claim import ASSOCIATED, BINDS, CAUSES, METABOLISES, REGULATES, TREATS, Claim
from eti_core.claims.pairs.model import Verdicts
from eti_core.claims.pairs.opinions import Opinions
from eti_core.claims.pairs.scheme import (
    ACTS,
    BIND,
    BOUND,
    CHEMICAL,
    CONVERTED,
    DISEASE,
    DOWN,
    FORWARDS,
    GENE,
    INDUCES,
    NEGATIVE,
    POSITIVE,
    RELATED,
    UP,
    VARIANT,
    chances,
    effects,
)
from eti_core.claims.pairs.wording import Wording
from eti_core.learning.arrays import Floats, Indices, Mask, ranks
from eti_core.parses import Parses

# The least chances with which a claim is made: of an action, and of the verdicts on an abstract.
MIN_ACTION, MIN_RELATED, MIN_APART, MIN_INDUCES = 0.35, 0.38, 0.5, 0.4
# A sentence besides the best, or one that denies, must be so likely by itself.
MIN_SENTENCE = 0.5
# One that is so plain is a claim even where it is not what the abstract is about.
PLAIN_SENTENCE, MIN_RELATED_IF_PLAIN = 0.85, 0.3
# Of which of two acts on the other.
SURE = 0.8
SIGNS = {POSITIVE: 1, NEGATIVE: -1}

ACTION, RELATION, DENIAL, APART, EVENT = "action", "relation", "denial", "apart", "event"


class Grounds(NamedTuple):
    """What the model of pairs has for a claim."""

    # The chances that its sentence says it, and that its abstract relates the two.
    in_sentence: float
    in_abstract: float
    # Whether it misses the point: by a mention, as the ACE of `an ACE inhibitor`, or by lacking a sign.
    is_oblique: bool = False


class Finding(NamedTuple):
    """A claim before merging. One from an event has no grounds if it is not about a pair, as on a process."""

    claim: Claim
    source: str
    grounds: Grounds | None = None


def unpaired(claims: Iterable[Claim], parses: Parses) -> Iterator[Finding]:
    """Claims of events that are on no pair. Background is taken to be the first third of an abstract."""
    lengths = Counter(parses.sentences["pmid"].to_pylist())
    for claim in claims:
        is_background = 0 < claim.sentence_id < lengths[claim.subject.pmid] / 3
        yield Finding(claim._replace(novel=not is_background), EVENT)


class Findings:
    def __init__(self, opinions: Opinions, verdicts: Verdicts) -> None:
        self._opinions, self._verdicts, self._concepts = opinions, verdicts, opinions.concepts
        self._pairs, self._bags = opinions.concepts.pairs, opinions.concepts.of_pairs
        self._ends = list(zip(self._pairs.first.tolist(), self._pairs.second.tolist(), strict=True))
        self._is_novel = (verdicts.novel >= 0.5).tolist()
        self._effects, self._wording = effects(opinions.acts), Wording(self._pairs)

    def __iter__(self) -> Iterator[Finding]:
        yield from self._of_events()
        yield from self._actions()
        yield from self._relations()
        yield from self._apart()

    def _of_events(self) -> Iterator[Finding]:
        for claim, pair in self._opinions.support.places.items():
            if (claim.subject.type, claim.object.type) == ("Chemical", "Gene") and claim.sign:
                chance = self._effects[pair, UP if claim.sign > 0 else DOWN]
            elif claim.predicate in (TREATS, CAUSES):
                chance = self._in_sentence[pair, POSITIVE if claim.sign > 0 else NEGATIVE]
            else:
                # Between two genes, BioRED often gives no sign where the text has one.
                opposite = (None, NEGATIVE, POSITIVE)[claim.sign]
                chance = sum(
                    p for answer, p in enumerate(self._opinions.related[pair].tolist()) if answer != opposite
                )
            yield self._finding(claim._replace(novel=self._is_novel[self._bags[pair]]), EVENT, pair, chance)

    def _actions(self) -> Iterator[Finding]:
        """What a chemical does to a gene, or an enzyme to a chemical."""
        best, kinds = self._effects.max(axis=1), self._effects.argmax(axis=1)
        for pair in np.flatnonzero((best >= MIN_ACTION) & ~self._pairs.is_crossed).tolist():
            yield self._finding(self._action(pair, kinds[pair]), ACTION, pair, best[pair])

    def _action(self, pair: int, effect: int) -> Claim:
        chance = dict(zip(ACTS.answers, self._opinions.acts[pair].tolist(), strict=True))
        if effect == BOUND:
            return self._claim(pair, BINDS, 0)
        if effect != CONVERTED:
            claim = self._claim(pair, REGULATES, 1 if effect == UP else -1)
            is_ligand = chance["AGONIST"] + chance["ANTAGONIST"] > self._effects[pair, effect] / 2
            return claim._replace(aspect=ACTIVITY.name, direct=True) if is_ligand else claim
        # DrugProt's substrates include what a protein carries.
        is_made = chance["PRODUCT-OF"] > chance["SUBSTRATE"]
        if not (is_made or self._wording.is_transport[pair]):
            return self._claim(pair, METABOLISES, 0, is_turned=True)
        claim = self._claim(pair, REGULATES, 1, is_turned=True)
        return claim._replace(aspect="amount" if is_made else "localization", direct=True)

    def _relations(self) -> Iterator[Finding]:
        """The sentence that best shows each related pair, and any other that plainly does."""
        pairs, bags = self._pairs, self._bags
        own, shared = self._in_sentence.argmax(axis=1), self._answers[bags]
        own_chance, shared_chance = (self._in_sentence[np.arange(len(pairs)), at] for at in (own, shared))
        is_best = ranks(bags, pairs.is_denied + pairs.is_crossed - shared_chance.round(3)) == 0
        is_shown = self._is_related[bags] & (is_best | (shared_chance >= MIN_SENTENCE))
        is_plain = (own_chance >= PLAIN_SENTENCE) & (self._verdicts.related[bags] >= MIN_RELATED_IF_PLAIN)
        is_denial = pairs.is_denied & (own_chance >= MIN_SENTENCE)
        is_wanted = (is_shown | is_plain | is_denial) & self._is_relatable[bags] & ~pairs.is_crossed
        wanted = np.flatnonzero(is_wanted)
        answers = np.where(is_shown & ~is_denial, shared, own)[wanted]
        sources = np.where(is_denial & ~(is_shown & is_best), DENIAL, RELATION)[wanted]
        columns = wanted, sources, self._in_sentence[wanted, answers], is_best[wanted]
        for claim, pair, source, chance, is_first in zip(
            self._related(wanted, answers), *(column.tolist() for column in columns), strict=True
        ):
            # Two molecules that are merely associated get one row in an abstract.
            if is_first or claim.predicate != ASSOCIATED or claim.object.type == "Disease":
                yield self._finding(claim, source, pair, chance)

    def _related(self, pairs: Indices, answers: Indices) -> Iterator[Claim]:
        forwards, is_measured = self._forwards[pairs], self._wording.is_measured[pairs]
        first, second = (self._pairs.cast.types[at[pairs]] for at in (self._pairs.first, self._pairs.second))
        # Only a gene is made the regulator. What a chemical does to a gene is for `_actions` to say.
        is_directed = (first == GENE) & (forwards >= SURE) | (second == GENE) & (1 - forwards >= SURE)
        predicates = self._wording.predicates(pairs, answers, is_directed)
        predicates[(answers == POSITIVE) & self._is_side_effect[self._bags[pairs]] & ~is_measured] = CAUSES
        # The reader has learned that a chemical beside a disease lessens it. The body's own seldom do.
        is_unsure = (predicates == ASSOCIATED) & (first == CHEMICAL) & (second == DISEASE) & ~is_measured
        signs = np.select([answers == POSITIVE, (answers == NEGATIVE) & ~is_unsure], [1, -1], 0)
        is_turned = (predicates == REGULATES) & (forwards < 0.5)
        return map(self._claim, *(column.tolist() for column in (pairs, predicates, signs, is_turned)))

    def _apart(self) -> Iterator[Finding]:
        """Related concepts that share no sentence."""
        concepts, named = self._concepts, self._pairs.cast.named
        for bag in np.flatnonzero(self._is_related & self._is_relatable & (concepts.sizes == 0)).tolist():
            nearest = concepts.nearest_mentions(bag)
            first, second = (named[at] for at in nearest)
            sign, predicate = SIGNS.get(self._answers[bag], 0), ASSOCIATED
            if self._is_side_effect[bag]:
                predicate = CAUSES
            elif sign < 0 and (first.type, second.type) == ("Chemical", "Disease"):
                sign, predicate = (0, ASSOCIATED) if self._wording.is_bodily[nearest[0]] else (sign, TREATS)
            claim = Claim(first, predicate, sign, second, 0, novel=self._is_novel[bag])
            yield Finding(claim, APART, Grounds(0, self._in_abstract(claim, bag)))

    def _claim(self, pair: int, predicate: str, sign: int, is_turned: bool = False) -> Claim:
        named, (subject, object) = self._pairs.cast.named, self._ends[pair][:: -1 if is_turned else 1]
        return Claim(
            named[subject], predicate, sign, named[object], 0, novel=self._is_novel[self._bags[pair]]
        )

    def _finding(self, claim: Claim, source: str, pair: int, in_sentence: float) -> Finding:
        wording, bag, ends = self._wording, self._bags[pair], self._ends[pair]
        subject, object = ends if self._pairs.cast.named[ends[0]] is claim.subject else ends[::-1]
        is_oblique = wording.names_another[subject] or wording.is_stimulus[object]
        if source in (RELATION, DENIAL):
            is_oblique = is_oblique or wording.names_another[object] or wording.is_setting[object]
            is_oblique = is_oblique or (
                not claim.sign and claim.predicate == ASSOCIATED and wording.has_level[pair]
            )
        elif source == EVENT and not claim.direct:
            is_oblique = is_oblique or wording.names_ligand[object]
        grounds = Grounds(float(in_sentence), self._in_abstract(claim, bag), bool(is_oblique))
        return Finding(claim, source, grounds)

    def _in_abstract(self, claim: Claim, bag: int) -> float:
        is_side_effect = claim.predicate == CAUSES and claim.subject.type == "Chemical"
        return float((self._verdicts.induces if is_side_effect else self._verdicts.related)[bag])

    @cached_property
    def _in_sentence(self) -> Floats:
        """As `Opinions.related`, with BC5CDR's view on whether a chemical brings on a disease."""
        found, asked = self._opinions.related.copy(), self._pairs.are(CHEMICAL, DISEASE)
        induces = expit(self._opinions.read[asked, INDUCES.start])
        found[asked, POSITIVE] = (found[asked, POSITIVE] + induces) / 2
        return found

    @cached_property
    def _answers(self) -> Indices:
        """Each pair of concepts' likeliest answer to `RELATED`, if it has any."""
        of_types = chances(self._opinions.both[:, RELATED.columns])
        of_types[self._concepts.types[self._concepts.second] == DISEASE, BIND] = 0
        return np.where(self._is_side_effect, POSITIVE, of_types.argmax(axis=1))

    @cached_property
    def _is_side_effect(self) -> Mask:
        """BC5CDR has few treatments, so its trees may take one for a side effect."""
        scores = self._opinions.both
        return (self._verdicts.induces >= MIN_INDUCES) & (scores[:, NEGATIVE] < scores[:, POSITIVE] + 1)

    @cached_property
    def _is_related(self) -> Mask:
        """The verdict is on the mentions, and either may still have the wrong identifier."""
        c = self._concepts
        chance = self._verdicts.related * np.sqrt(c.confidence[c.first] * c.confidence[c.second])
        return (chance >= np.where(c.sizes > 0, MIN_RELATED, MIN_APART)) | self._is_side_effect

    @cached_property
    def _is_relatable(self) -> Mask:
        """No corpus relates a variant and a gene."""
        return ~self._concepts.are(VARIANT, GENE)

    @cached_property
    def _forwards(self) -> Floats:
        return expit(self._opinions.read[:, FORWARDS.start])

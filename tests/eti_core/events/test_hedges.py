from functools import partial

import numpy as np
import pytest

from eti_core.bundle import Bundle
from eti_core.embeddings.vectors import Embeddings
from eti_core.events.candidates import Argument, Candidate, Edges
from eti_core.events.context import Context
from eti_core.events.hedges import with_hedges
from eti_core.events.mentions import Mentions
from tests.eti_core.events.relations.marked_events import event, marked

up, affects = partial(event, "Positive_regulation"), partial(event, "Regulation")
ANGIOGENESIS = event("Blood_vessel_development", "angiogenesis")


@pytest.fixture(scope="module")
def hedged(shipped_parser):
    """Each flagged event as its trigger, then `not` or `maybe`. Given flags are the classifiers'."""
    vectors = Embeddings.load(Bundle.open())

    def flagged(text, *events):
        parses, triggers, events, arguments = marked(text, *events, parser=shipped_parser)
        mentions = Mentions.of(parses, triggers)
        place = {key: n for n, key in enumerate(zip(mentions.is_trigger, mentions.ids, strict=True))}
        held = [[] for _ in range(len(events))]
        for row in arguments.to_pylist():
            inner = row["argument_event_id"]
            at = place[False, row["entity_id"]] if inner is None else place[True, inner]
            held[row["event_id"]].append(Argument(0, at, -1 if inner is None else inner))
        candidates = [Candidate(place[True, n], tuple(own)) for n, own in enumerate(held)]
        given = np.column_stack([events["negated"], events["speculated"]])
        flags = with_hedges(Context(mentions, vectors), Edges.of(candidates), given)
        return [
            word + " not" * bool(negated) + " maybe" * bool(speculated)
            for word, (negated, speculated) in zip(triggers["text"].to_pylist(), flags, strict=True)
            if negated or speculated
        ]

    return flagged


def claim(text, **flags):
    """Leptin's effect on angiogenesis, with the trigger in brackets."""
    word = text[text.index("[") + 1 : text.index("]")]
    return text.replace("[", "").replace("]", ""), word, up(word, Cause="leptin", Theme=ANGIOGENESIS, **flags)


@pytest.mark.parametrize(
    "text",
    [
        "In these mice, leptin no longer [induced] angiogenesis.",
        "In these mice, leptin never [stimulated] angiogenesis.",
        "Here, leptin was unable to [induce] angiogenesis.",
        "Here, leptin was insufficient to [induce] angiogenesis.",
        "Here, leptin alone was not sufficient to [induce] angiogenesis.",
        "Here, leptin was incapable of [inducing] angiogenesis.",
        "Here, leptin failed to activate ERK or to [induce] angiogenesis.",
        "Here, leptin was ineffective in [inducing] angiogenesis.",
        "Neither form of leptin was sufficient to [induce] angiogenesis.",
        "Mutant leptin lacked the ability to [induce] angiogenesis.",
        "Mutant leptin lost its capacity to [induce] angiogenesis.",
        "Here, leptin does not appear to [induce] angiogenesis.",
        "None of the doses of leptin [induced] angiogenesis.",
        "Neither insulin nor leptin [induced] angiogenesis.",
        "No dose of leptin [induced] angiogenesis.",
        "Here, leptin did not activate ERK, nor did it [induce] angiogenesis.",
        "We could not confirm that leptin [induces] angiogenesis.",
        "We were unable to show that leptin [induces] angiogenesis.",
        "There is no evidence that leptin [induces] angiogenesis.",
        "We found no evidence for the [induction] of angiogenesis by leptin.",
        "We failed to detect any [induction] of angiogenesis by leptin.",
        "No [induction] of angiogenesis by leptin was observed.",
        "Here, leptin had little [effect] on angiogenesis.",
        "Here, leptin reduced weight without [affecting] angiogenesis.",
        "Insulin [induced] angiogenesis independently of leptin.",
        "Insulin [induced] angiogenesis regardless of leptin status.",
        "We describe a leptin-independent [induction] of angiogenesis.",
        "Here, angiogenesis was [independent] of leptin.",
        "We found no role for leptin in the [induction] of angiogenesis.",
    ],
)
def test_a_denial_reaches_the_event_that_it_governs(hedged, text):
    text, word, regulation = claim(text)
    assert hedged(text, regulation) == [f"{word} not"]


@pytest.mark.parametrize(
    "text",
    [
        "Does leptin [induce] angiogenesis?",
        "To test if leptin [promotes] angiogenesis, we implanted pellets.",
        "We asked whether or not leptin [promotes] angiogenesis.",
        "It is unknown if leptin [stimulates] angiogenesis.",
        "It is not known whether leptin can [induce] angiogenesis.",
        "We examined the ability of leptin to [induce] angiogenesis.",
        "We investigated the [role] of leptin in angiogenesis.",
        "We investigated the role of leptin in the [induction] of angiogenesis.",
        "The [effect] of leptin on angiogenesis was evaluated.",
        "The role of leptin in [regulating] angiogenesis remains unclear.",
        "Little is known about the [effects] of leptin on angiogenesis.",
        "We explored the potential of leptin to [induce] angiogenesis.",
        "We cannot exclude that leptin [induces] angiogenesis.",
        "We postulated that leptin [induces] angiogenesis.",
        "Here, leptin is thought to [induce] angiogenesis.",
        "Thus, leptin may activate ERK and [induce] angiogenesis.",
        "Thus, leptin might be able to [induce] angiogenesis.",
    ],
)
def test_an_aim_or_a_doubt_is_speculated(hedged, text):
    text, word, regulation = claim(text)
    assert hedged(text, regulation) == [f"{word} maybe"]


@pytest.mark.parametrize(
    "text",
    [
        "Here, leptin did not activate ERK but [induced] angiogenesis.",
        "Here, leptin [induced] angiogenesis, but insulin did not.",
        "Here, leptin [induced] angiogenesis independently of ERK.",
        "Here, leptin [induced] angiogenesis in an ERK-independent manner.",
        "Here, leptin [induced] angiogenesis with or without insulin.",
        "Here, NO and leptin [induced] angiogenesis.",
        "There is evidence that leptin [induces] angiogenesis.",
        "There is no doubt that leptin [induces] angiogenesis.",
        "We demonstrated the ability of leptin to [induce] angiogenesis.",
        "We asked whether mice grow, and found that leptin [induces] angiogenesis.",
        "We examined the role of ERK in leptin-[induced] angiogenesis.",
        "If mice are fed, leptin [induces] angiogenesis.",
        "Mice that failed to grow had leptin-[induced] angiogenesis.",
    ],
)
def test_a_cue_that_governs_something_else_leaves_a_finding_alone(hedged, text):
    text, _, regulation = claim(text)
    assert hedged(text, regulation) == []


@pytest.mark.parametrize(
    "text",
    [
        "Here, leptin did not fail to [induce] angiogenesis.",
        "Here, leptin not only [induced] angiogenesis but also activated ERK.",
        "Here, leptin not only activated ERK but also [induced] angiogenesis.",
    ],
)
def test_an_apparent_denial_clears_the_classifiers_flag(hedged, text):
    text, _, regulation = claim(text, negated=True)
    assert hedged(text, regulation) == []


def test_the_classifiers_flags_stand_where_no_rule_applies(hedged):
    text, _, regulation = claim("Here, leptin [induced] angiogenesis.", negated=True, speculated=True)
    assert hedged(text, regulation) == ["induced not maybe"]


@pytest.mark.parametrize("words", [", but not leptin,", " rather than leptin", ", unlike leptin,"])
def test_only_the_excluded_member_of_a_list_is_denied(hedged, words):
    text, events = f"Insulin{words} induced angiogenesis.", []
    for cause, speculated in (("Insulin", False), ("leptin", True)):
        events.append(up("induced", Cause=cause, Theme=ANGIOGENESIS, speculated=speculated))
    assert hedged(text, *events) == ["induced not maybe"]


def test_any_type_of_event_is_hedged(hedged):
    modification = event("Phosphorylation", "phosphorylate", Cause="ATM", Theme="p53")
    assert hedged("ATM was unable to phosphorylate p53.", modification) == ["phosphorylate not"]
    binding = event("Binding", "binds", Theme="MDM2", Theme2="p53")
    assert hedged("We tested whether MDM2 binds p53.", binding) == ["binds maybe"]


def test_one_denial_marks_only_the_outer_of_two_events(hedged):
    cleavage = up("cleave", Cause="BACE1", Theme=event("Catabolism", "cleave", Theme="APP"))
    assert hedged("BACE1 failed to cleave APP.", cleavage) == ["cleave not"]


def test_a_text_without_events_has_no_flags(hedged):
    assert hedged("Nothing happened.") == []


def test_a_shared_noun_after_but_not_excludes_only_the_last_name(hedged):
    events = [
        up("induces", Cause="Leptin", Theme=event("Localization", "release", Theme=name))
        for name in ("VEGF", "insulin")
    ]
    assert hedged("Leptin induces VEGF but not insulin release.", *events) == ["induces not"]


def test_the_failure_of_a_drug_denies_what_it_failed_to_do(hedged):
    induction = up("induce", Cause="leptin", Theme=ANGIOGENESIS)
    assert hedged("Failure of leptin to induce angiogenesis in the sheep.", induction) == ["induce not"]

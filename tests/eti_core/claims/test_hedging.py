import pytest

from eti_core.claims.hedging import hedged
from tests.eti_core.claims.marked_claims import evidence_of, pair


@pytest.fixture(scope="module")
def flags(shipped_parser):
    """Of the claim between the text's first drug or gene and its disease."""

    def of(text, subject=None, **options):
        evidence = evidence_of(shipped_parser, text, **options)
        subject = subject or next(m.name for m in evidence.mentions if m.type in ("Gene", "Chemical"))
        disease = next(m.name for m in evidence.mentions if m.type == "Disease")
        [claim] = hedged(evidence, [pair(evidence, subject, disease)])
        return claim.negated, claim.speculated

    return of


@pytest.mark.parametrize(
    "text",
    [
        "Oral lithium did not improve glaucoma.",
        "Oral lithium failed to slow the progression of glaucoma.",
        "Oral lithium had no effect on glaucoma.",
        "Oral lithium was ineffective in patients with glaucoma.",
        "Oral lithium did not reduce mortality in patients with stroke.",
        "Neither aspirin nor heparin prevented stroke.",
        "We found no association between APOE and glaucoma.",
        "No association was found between APOE and glaucoma.",
        "Lack of association between APOE and glaucoma.",
        "There is no evidence for a role of APOE in glaucoma.",
        "APOE was not associated with glaucoma.",
    ],
)
def test_a_denial_on_the_path_negates(flags, text):
    assert flags(text) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "Oral aspirin may prevent stroke.",
        "Oral aspirin is a potential treatment for stroke.",
        "We investigated whether aspirin prevents stroke.",
        "The aim was to evaluate the efficacy of aspirin in stroke.",
        "We studied the association between APOE and glaucoma.",
        "The role of APOE in glaucoma remains unclear.",
    ],
)
def test_a_doubt_or_an_aim_is_speculated(flags, text):
    assert flags(text) == (False, True)


@pytest.mark.parametrize(
    "text",
    [
        "Oral aspirin was not toxic and prevented stroke.",
        "Oral aspirin did not fail to prevent stroke.",
        "Oral aspirin, which is not expensive, prevents stroke.",
        "Exercise did not attenuate doxorubicin-induced cardiomyopathy.",
        "We investigated whether exercise prevents doxorubicin-induced cardiomyopathy.",
        "Oral aspirin did not alter heart rate in patients with stroke.",
        "APOE determines the risk of glaucoma.",
        "We studied 50 people and found that aspirin prevented stroke.",
    ],
)
def test_a_hedge_of_something_else_is_ignored(flags, text):
    assert flags(text) == (False, False)


def test_only_the_excluded_member_of_a_list_is_negated(flags):
    text = "Oral aspirin, but not heparin, prevented stroke."
    assert (flags(text, "aspirin"), flags(text, "heparin")) == ((False, False), (True, False))


def test_an_objective_is_an_aim_unless_it_states_what_is_known(flags):
    assert flags("To describe the use of aspirin in stroke.", section="OBJECTIVE") == (False, True)
    assert flags("Oral aspirin prevents stroke.", section="OBJECTIVE") == (False, False)


def test_claims_of_events_and_of_two_sentences_are_left_alone(shipped_parser):
    evidence = evidence_of(shipped_parser, "We saw glaucoma. Oral aspirin did not prevent stroke.")
    claims = [pair(evidence, "aspirin", "stroke")._replace(event_id=0), pair(evidence, "aspirin", "glaucoma")]
    assert hedged(evidence, claims) == claims

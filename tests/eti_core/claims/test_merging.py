import pytest

from eti_core.claims.claim import Claim, Named
from eti_core.claims.merging import merge
from eti_core.claims.pairs.findings import ACTION, APART, DENIAL, EVENT, RELATION, Finding, Grounds

DRUG = Named(1, 0, 0, 0, 1, "Chemical", "MESH:D008094", "Lithium", 0, 0.99)
GENE = Named(1, 1, 0, 2, 3, "Gene", "HGNC:4617", "GSK3B", 1, 0.99)
SURE, UNSURE = Grounds(0.97, 0.9), Grounds(0.2, 0.3)


def learned(source=ACTION, sign=-1, grounds=SURE, predicate="regulates", **fields):
    return Finding(Claim(DRUG, predicate, sign, GENE, 0)._replace(**fields), source, grounds)


def event(sign=-1, grounds=SURE, **fields):
    return learned(EVENT, sign, grounds, **{"confidence": 0.9, "event_id": 0} | fields)


def test_both_sources_give_one_row_with_the_events_detail():
    [claim] = merge([learned(), learned(RELATION, predicate="associated_with"), event(aspect="activity")])
    assert (claim.predicate, claim.sign, claim.aspect, claim.event_id) == ("regulates", -1, "activity", 0)


def test_agreement_never_lowers_confidence():
    alone = [claim.confidence for finding in (learned(), event()) for claim in merge([finding])]
    assert merge([learned(), event()])[0].confidence >= max(alone)


def test_each_aspect_has_its_row_and_a_vaguer_one_has_none():
    claims = merge([event(), event(aspect="amount"), event(1, aspect="phosphorylation")])
    assert {(c.aspect, c.sign) for c in claims} == {("amount", -1), ("phosphorylation", 1)}


def test_an_events_sign_stands_against_the_models():
    [claim] = merge([event(1, Grounds(0.2, 0.9), confidence=0.7), learned()])
    assert (claim.sign, claim.event_id) == (1, 0)


def test_each_sentence_keeps_its_own_row():
    later = {"subject": DRUG._replace(id=2, sentence_id=1), "object": GENE._replace(id=3, sentence_id=1)}
    assert [claim.sentence_id for claim in merge([learned(), learned(**later)])] == [0, 1]


def test_a_suspected_denial_is_kept_only_if_it_is_one():
    assert merge([learned(DENIAL)]) == []
    assert len(merge([learned(DENIAL, negated=True)])) == 1


@pytest.mark.parametrize(
    "weaker",
    [
        learned(grounds=UNSURE),
        learned(grounds=SURE._replace(is_oblique=True)),
        learned(object=GENE._replace(confidence=0.4)),
    ],
)
def test_confidence_falls_with_any_of_its_grounds(weaker):
    assert 0 < merge([weaker])[0].confidence < merge([learned()])[0].confidence < 1


def test_mentions_in_different_sentences_are_never_sure():
    [claim] = merge([learned(APART, grounds=Grounds(0, 1.0), object=GENE._replace(sentence_id=3))])
    assert claim.confidence <= 0.5

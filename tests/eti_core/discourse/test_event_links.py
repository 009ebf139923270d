import re

import pyarrow as pa
import pytest

from eti_core.discourse.event_links import MAX_EVENTS_PER_SIDE, link_events
from eti_core.tables import CONNECTIVES, EVENT_LINKS
from tests.eti_core.events.relations.marked_events import event, marked

DIED, REGRESSED = event("Death", "died"), event("Breakdown", "regressed")
GROWTH = event("Growth", "growth")


def annotated(parser, markup, events, **columns):
    """The arguments of `link_events` for a text with `[Arg1]`, a `{connective}` and `<Arg2>`."""

    def plain(text):
        return re.sub(r"[][{}<>]", "", text)

    def spans(pattern):
        return [
            {"start_char": len(plain(markup[: m.start()])), "end_char": len(plain(markup[: m.end()]))}
            for m in re.finditer(pattern, markup)
        ]

    row = {"pmid": 7, "connective_id": 3, "sense": "Cause", "subsense": "Reason", "confidence": 0.9}
    row |= spans(r"{.*?}")[0] | {"arg1_spans": spans(r"\[.*?]"), "arg2_spans": spans("<.*?>")} | columns
    parses, *tables = marked(plain(markup), *events, parser=parser)
    return parses, pa.Table.from_pylist([row], CONNECTIVES.schema), *tables


@pytest.fixture
def linked(shipped_parser):
    """Each link as its two triggers."""

    def find(markup, *events, **columns):
        tables = annotated(shipped_parser, markup, events, **columns)
        words = tables[2]["text"].to_pylist()
        links = EVENT_LINKS.conform(link_events(*tables)).to_pylist()
        return [(words[link["arg1_event_id"]], words[link["arg2_event_id"]]) for link in links]

    return find


def because(arg1):
    return f"[{arg1}], {{because}} <the vessels regressed>."


def test_a_link_carries_its_connective_and_its_sense(shipped_parser):
    tables = annotated(shipped_parser, because("The cells died"), [REGRESSED, DIED])
    assert [tuple(row.values()) for row in link_events(*tables).to_pylist()] == [
        (7, 3, "Cause", "Reason", 1, 0)
    ]


def test_a_bundle_without_senses_gives_no_links(shipped_parser):
    parses, connectives, *tables = annotated(shipped_parser, because("The cells died"), [REGRESSED, DIED])
    assert not len(link_events(parses, connectives.select(["pmid", "connective_id"]), *tables))


@pytest.mark.parametrize(
    "columns",
    [
        {"arg1_spans": []},
        {"arg1_spans": None},
        {"pmid": 8},
        {"confidence": 0.3},
        {"subsense": "Generalization"},
    ],
    ids=["empty Arg1", "null Arg1", "another document", "a doubtful connective", "a summary"],
)
def test_an_unreliable_connective_has_no_link(linked, columns):
    assert linked(because("The cells died"), DIED, REGRESSED, **columns) == []


def test_finally_orders_the_telling_and_not_the_events(linked):
    assert linked("[The cells died]. {Finally}, <the vessels regressed>.", DIED, REGRESSED) == []


@pytest.mark.parametrize(
    ("arg1", "aside"),
    [
        ("Cells that express tau died", "express"),
        ("Cells treated with tau died", "treated"),
        ("Cells died after treatment", "treatment"),
        ("Cells with high expression of tau died", "expression"),
    ],
)
def test_only_the_event_at_the_head_of_a_side_is_linked(linked, arg1, aside):
    assert linked(because(arg1), DIED, event("Process", aside), REGRESSED) == [("died", "regressed")]


@pytest.mark.parametrize(
    ("arg1", "word"),
    [
        ("We found that the cells died", "died"),
        ("These data suggest that the cells are able to migrate", "migrate"),
        ("The cells appeared to migrate", "migrate"),
        ("The drug resulted in growth", "growth"),
        ("An increase in tau was observed", "increase"),
        ("There was an increase in tau", "increase"),
        ("The drug had an effect on tau", "effect"),
        ("Rapid growth occurred", "growth"),
        ("The cells ruptured and died", "died"),
    ],
)
def test_a_finding_is_seen_through_the_words_that_introduce_it(linked, arg1, word):
    assert linked(because(arg1), event("Process", word), REGRESSED) == [(word, "regressed")]


@pytest.mark.parametrize(
    "markup",
    [
        because("We measured the growth of tumors"),
        because("The growth of tumors was variable"),
        because("We asked whether growth occurred"),
        because("The drug did not lead to growth"),
        "We asked whether [growth occurred] {because} <the vessels regressed>.",
        "[The] cells [in] the [growth] phase swelled, {because} <the vessels regressed>.",
    ],
)
def test_a_side_that_does_not_state_its_event_gives_no_link(linked, markup):
    assert linked(markup, GROWTH, REGRESSED) == []


def test_a_denied_finding_is_linked_if_its_event_is_negated(linked):
    events = event("Growth", "growth", negated=True), REGRESSED
    assert linked(because("The drug did not lead to growth"), *events) == [("growth", "regressed")]


def test_a_noun_gives_way_to_the_participle_that_regulates_it(linked):
    events = event("Negative_regulation", "reduced", Theme=GROWTH), REGRESSED
    assert linked(because("The tumors showed a reduced growth"), *events) == [("reduced", "regressed")]


def test_an_event_whose_theme_is_not_its_object_is_not_linked(linked):
    markup = because("The fibroblasts express these genes")
    assert linked(markup, event("Gene_expression", "express", Theme="genes"), REGRESSED)
    assert not linked(markup, event("Gene_expression", "express", Theme="fibroblasts"), REGRESSED)


def test_a_doubtful_event_is_not_linked(linked):
    assert linked(because("The cells died"), event("Death", "died", confidence=0.3), REGRESSED) == []


def test_a_procedure_can_be_the_occasion_of_a_finding(linked):
    markup = "[The cells died] {after} <treatment with cisplatin>."
    treatment = event("Planned_process", "treatment", Instrument="cisplatin")
    assert linked(markup, DIED, treatment, sense="Temporal") == [("died", "treatment")]
    assert linked(markup, DIED, treatment, sense="Conjunction") == []
    assert linked(markup, DIED, event("Planned_process", "treatment"), sense="Temporal") == []


def test_two_procedures_are_not_linked(linked):
    events = (event("Planned_process", word, Theme="Mice") for word in ("treated", "irradiated"))
    assert linked("[Mice were treated] {after} <they were irradiated>.", *events, sense="Temporal") == []


def test_a_means_belongs_to_the_verb_that_it_hangs_from(linked):
    events = (event("Process", word) for word in ("binds", "blocks", "cleaving"))
    markup = "[The protease binds tau and blocks growth] {by} <cleaving the receptor>."
    assert linked(markup, *events) == [("blocks", "cleaving")]


def test_an_event_is_not_linked_to_its_own_argument(linked):
    markup, means = "[Tau blocks growth] {by} <cleaving the receptor>.", event("Catabolism", "cleaving")
    assert linked(markup, event("Negative_regulation", "blocks", Theme=GROWTH, Cause=means)) == []


def test_the_arguments_of_a_connective_that_is_a_trigger_are_linked(linked):
    due = event("Positive_regulation", "due to", Theme=DIED, Cause=event("Breakdown", "regression"))
    assert linked("[The cells died] {due to} <regression of the vessels>.", due) == [("died", "regression")]


@pytest.mark.parametrize(
    ("second", "count"),
    [
        ("{However}, <the vessels regressed>.", 1),
        ("The tumors were small, and <the vessels> {also} <regressed>.", 0),
        ("The tumors were small; {however}, <the vessels regressed>.", 0),
    ],
)
def test_only_the_first_clause_points_back_to_the_sentence_before(linked, second, count):
    assert len(linked(f"[The cells died]. {second}", DIED, REGRESSED)) == count


@pytest.mark.parametrize(
    ("confidences", "negated", "kept"),
    [
        ([0.8, 0.75, 0.5], [], [0, 1]),
        ([0.7, 0.9], [1], [0]),
        ([0.8 + n / 100 for n in range(10)], [], list(range(10 - MAX_EVENTS_PER_SIDE, 10))),
    ],
    ids=["not a weak item", "not a denied item", "not too many"],
)
def test_a_list_on_one_trigger_gives_a_link_for_each_item(shipped_parser, confidences, negated, kept):
    events = [event("Death", "died", n in negated, confidence=c) for n, c in enumerate(confidences)]
    tables = annotated(shipped_parser, because("The cells died"), [*events, REGRESSED])
    assert link_events(*tables)["arg1_event_id"].to_pylist() == kept


@pytest.mark.parametrize(
    ("words", "count"),
    [("not {because}", 0), ("{not because}", 0), ("rather than {because}", 0), ("not only {because}", 1)],
)
def test_a_cause_that_the_text_denies_is_no_link(linked, words, count):
    assert len(linked(f"[The cells died], {words} <the vessels regressed>.", DIED, REGRESSED)) == count

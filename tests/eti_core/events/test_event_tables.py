"""The `events` and `arguments` tables, from the shipped model."""

import pyarrow.compute as pc
import pytest

from eti_core.documents import Document
from eti_core.events.wording import describe
from eti_core.tables import ARGUMENTS, EVENTS

NESTED = "Endostatin did not inhibit the proliferation of endothelial cells. VEGF binds to VEGFR2."
OTHERS = ["We examined whether aspirin reduces the expression of VEGF and COX-2.", "", "No more."]


@pytest.fixture(scope="module")
def extract(shipped_parser, shipped_extract):
    return lambda texts: shipped_extract(shipped_parser.parse([Document(*item) for item in texts.items()]))


def columns(table, *names):
    return [tuple(row.values()) for row in table.select(names).to_pylist()]


def test_events_read_well_without_a_join(extract):
    tables = extract({5: NESTED})
    assert columns(tables["events"], "event_id", "sentence_id", "trigger", "theme", "cause", "negated") == [
        (0, 0, "inhibit", "proliferation of endothelial cells", "Endostatin", True),
        (1, 0, "proliferation", "endothelial cells", None, False),
        (2, 1, "binds", "VEGF; VEGFR2", None, False),
    ]
    assert columns(tables["arguments"], *ARGUMENTS.schema.names) == [
        (5, 0, "Cause", 0, None),
        (5, 0, "Theme", None, 1),
        (5, 1, "Theme", 1, None),
        (5, 2, "Theme", 2, None),
        (5, 2, "Theme", 3, None),
    ]
    assert columns(tables["events"], "truncated") == [(False,)] * 3
    assert [(f.name, f.type) for f in tables["events"].schema] == [(f.name, f.type) for f in EVENTS.schema]


def test_a_list_gives_an_event_for_each_member(extract):
    assert columns(extract({1: OTHERS[0]})["events"], "theme", "speculated") == [
        ("expression of VEGF", True),
        ("expression of COX-2", True),
        ("VEGF", False),
        ("COX-2", False),
    ]


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("The cells expressed no detectable VEGF.", ["VEGF"]),
        ("Aspirin inhibited COX-2 but not COX-1.", ["COX-1"]),
        ("Aspirin reduced the expression of VEGF but not FGF2.", ["expression of FGF2"]),
        ("Normal but not mutant p53 inhibited angiogenesis.", []),
        ("VEGF stimulates NO-dependent angiogenesis.", []),
    ],
)
def test_a_word_beside_an_argument_can_deny_the_event(extract, text, denied):
    events = columns(extract({1: text})["events"], "theme", "negated")
    assert events
    assert {theme for theme, negated in events if negated} == {*denied}


def test_other_documents_in_the_batch_change_nothing(extract):
    alone, together = extract({5: NESTED}), extract({5: NESTED, **dict(zip((1, 4, 9), OTHERS, strict=True))})
    events, arguments = (together[name].filter(pc.field("pmid") == 5) for name in ("events", "arguments"))
    assert (events.drop("confidence"), arguments) == (alone["events"].drop("confidence"), alone["arguments"])
    assert events["confidence"].to_pylist() == pytest.approx(
        alone["events"]["confidence"].to_pylist(), abs=1e-5
    )


def test_the_first_word_of_a_batch_is_like_any_other(extract):
    text = "Sustained hepatic IL-6 overexpression worsens fibrosis."
    first, later = (extract(texts)["events"] for texts in ({5: text}, {1: "No more.", 5: text}))
    assert first["confidence"].to_pylist() == pytest.approx(later["confidence"].to_pylist(), abs=1e-5)


def test_a_key_follows_the_content_and_not_the_id(extract):
    def keys(pmid, text):
        return dict(columns(extract({pmid: text})["events"], "trigger", "event_key"))

    first = keys(5, NESTED)
    before, after = NESTED.split(". ")
    assert keys(5, f"{' ' * len(before)}  {after}") == {"binds": first["binds"]}
    changed = keys(5, NESTED.replace("endothelial", "mesenchymal"))
    assert [changed[word] == key for word, key in first.items()] == [False, False, True]
    assert not set(keys(6, NESTED).values()) & set(first.values())


def test_a_crowded_sentence_is_marked_and_others_are_not(extract):
    genes = ", ".join(f"IL{number}" for number in range(300))
    events = extract({1: f"Aspirin inhibits the expression of {genes} and VEGF.\nVEGF binds to VEGFR2."})[
        "events"
    ]
    *crowded, last = columns(events, "trigger", "truncated")
    assert ({truncated for _, truncated in crowded}, last) == ({True}, ("binds", False))
    assert len(events) < 100


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (("Gene_expression", "expression", "NN", [("Theme", "A")], True), "no expression of A"),
        (("Binding", "binds", "VBZ", [("Theme", "A"), ("Theme", "B")], False), "binding of A and B"),
        (("Regulation", "effect", "NN", [("Cause", "A"), ("Theme", "B")], False), "regulation of B by A"),
        (("Rise", "induced", "VBN", [("Cause", "A"), ("Theme", "B")], True), "B not induced by A"),
        (("Death", "survival", "NN", [("Theme", "A")], True, True), "survival of A"),
        (("Death", "survive", "VB", [("Theme", "A")], True, True), "no death of A"),
        (("Sprouting", "angiogenesis", "NN", [("AtLoc", "tumor")], False), "angiogenesis (AtLoc: tumor)"),
    ],
)
def test_a_nested_event_is_put_into_words(event, words):
    assert describe(*event) == words

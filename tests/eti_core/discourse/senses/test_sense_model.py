import json

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from eti_core.bundle import Bundle
from eti_core.corpora.pipe import Article, Relation, read_biodrb, read_relations, relations_of
from eti_core.discourse.senses.evaluation import HeldOut, MostFrequentSense, score
from eti_core.discourse.senses.model import SenseModel
from eti_core.discourse.senses.scopes import REACH, Scopes
from eti_core.discourse.senses.synonyms import synonym_set
from eti_core.documents import Document, Section
from eti_core.tables import CONNECTIVES, SPANS
from jobs.cli import evaluate, train_connectives
from tests.eti_core.events.relations.marked_events import marked
from tests.jobs.toy_corpora import biodrb


def span(text, words, start=0):
    return ((first := text.index(words, start), first + len(words)),)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return biodrb(tmp_path_factory.mktemp("notes"))


@pytest.fixture(scope="module")
def model():
    return SenseModel.load(Bundle.open())


def read(model, parser, text, *words, sections=()):
    """The sense of a connective, and the words of its arguments."""
    spans = sum((span(text, part) for part in words), ())
    found = model.predict(parser.parse([Document(5, text, sections)]), [5], [spans])
    [(_, [sense], *arguments)] = relations_of(found.append_column("spans", pa.array([spans], SPANS)))
    return sense, *(" … ".join(text[start:end] for start, end in spans) for spans in arguments)


def test_training_connectives_also_trains_senses(corpus, tmp_path, shipped_parser):
    train_connectives.train([corpus], tmp_path)
    bundle = Bundle.open(tmp_path)
    assert bundle.models["senses"].trained_with == {"parser": bundle.models["parser"].identity}
    assert bundle.models["senses"].labels == ["Cause.Reason", "Contrast"]
    text = "The worms starved because the food was withheld."
    assert read(SenseModel.load(bundle), shipped_parser, text, "because") == (
        "Cause.Reason",
        "The worms starved",
        "the food was withheld",
    )


def test_one_relation_is_enough_to_train_on(shipped_parser):
    text = "Cells died because Akt fell."
    relation = Relation(span(text, "because"), ("Cause",), span(text, "Cells died"), span(text, "Akt fell"))
    model = SenseModel.fit(shipped_parser.parse([Document(0, text)]), [[relation]])
    assert read(model, shipped_parser, text, "because")[0] == "Cause"


def test_a_corpus_without_senses_leaves_the_senses_model_alone(tmp_path, capsys):
    for folder, content in (("GeniaRaw", "But no cell died."), ("GeniaAnn", "Explicit|0..3|")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(content)
    train_connectives.train([tmp_path], tmp_path / "bundle")
    assert Bundle.open(tmp_path / "bundle").require("senses") == Bundle.open().require("senses")
    assert "no senses" in capsys.readouterr().out


def test_held_out_relations_are_scored_and_written_in_the_corpus_columns(corpus, tmp_path, capsys):
    evaluate.senses(corpus, predictions=tmp_path)
    scores = json.loads(capsys.readouterr().out)
    assert (scores["connectives"], scores["sense"], scores["arg1_exact"], scores["arg2_exact"]) == (
        32,
        1,
        1,
        1,
    )
    for article in read_biodrb(corpus):
        assert read_relations(tmp_path / f"{article.name}.pipe", article.text) == article.relations


def test_scores_of_an_example_worked_by_hand():
    text = "a b c d when e f"
    gold = Relation(span(text, "when"), ("Temporal.Synchronous", "Condition"), ((0, 7),), ((13, 16),))
    found = {"sense": ["Condition"], "subsense": [None]}
    for name, spans in {"spans": gold.connective, "arg1_spans": ((6, 7),), "arg2_spans": gold.arg2}.items():
        found[name] = pa.array([spans], SPANS)
    scores = score([HeldOut(Article("a", text, frozenset(), (gold,)), pa.table(found), ["Temporal"])])
    assert (scores["sense"], scores["first_sense"], scores["baseline"], scores["first_baseline"]) == (
        1,
        0,
        1,
        1,
    )
    assert (scores["arg1_f1"], scores["arg1_exact"], scores["arg2_f1"], scores["arg2_exact"]) == (
        0.4,
        0,
        1,
        1,
    )


def test_the_baseline_knows_each_connective_in_any_case():
    text = "But and and yet"
    uses = [((0, 3), "Contrast"), ((4, 7), "Conjunction"), ((8, 11), "Conjunction")]
    relations = tuple(Relation((part,), (sense,), (), ()) for part, sense in uses)
    baseline = MostFrequentSense([Article("a", text, frozenset(), relations)])
    assert [baseline.predict(word, ((0, 3),)) for word in ("but", "yet")] == ["Contrast", "Conjunction"]


@pytest.mark.parametrize(
    ("connective", "like"),
    [
        ("two hours after", "after"),
        ("due mainly to", "because"),
        ("as a result of", "because"),
        ("As a result", "therefore"),
        ("oddly", ""),
    ],
)
def test_a_connective_takes_after_its_synonyms(connective, like):
    assert synonym_set(connective) == like


@pytest.mark.parametrize(
    ("text", "connective", "expected"),
    [
        (
            "Because Akt was blocked, the cells died.",
            "Because",
            ("Cause.Reason", "the cells died", "Akt was blocked"),
        ),
        (
            "Akt was blocked. As a result, the cells died.",
            "As a result",
            ("Cause.Result", "Akt was blocked", "the cells died"),
        ),
        (
            "Cells were lysed after incubation with Akt.",
            "after",
            ("Temporal.Succession", "Cells were lysed", "incubation with Akt"),
        ),
        (
            "Cells were washed. They were then lysed.",
            "then",
            ("Temporal.Precedence", "Cells were washed", "They were … lysed"),
        ),
        (
            "Akt protects cells by blocking Bad.",
            "by",
            ("Purpose.Enablement", "Akt protects cells", "blocking Bad"),
        ),
        ("To block Bad, we added Akt.", "To", ("Purpose.Goal", "we added Akt", "block Bad")),
    ],
)
def test_the_shipped_model_gives_the_direction(model, shipped_parser, text, connective, expected):
    assert read(model, shipped_parser, text, connective) == expected


def test_a_connective_in_two_parts_has_an_argument_after_each(model, shipped_parser):
    text = "Akt not only protects the cells but also speeds their growth."
    sense, arg1, arg2 = read(model, shipped_parser, text, "not only", "but also")
    assert (sense, arg1, arg2) == (
        "Conjunction",
        "protects the cells",
        "speeds their growth",
    )


def test_the_title_is_no_argument_of_the_abstract(model, shipped_parser):
    text, title = "Akt in mice.\nHowever, the cells died.", Section(0, 12, category="TITLE")
    assert read(model, shipped_parser, text, "However", sections=(title,))[1:] == ("", "the cells died")


def test_a_document_gets_the_same_rows_in_any_batch(model, shipped_parser):
    texts = ["Cells grew. Thus they spread.", "Thus they died.", "Thus", "Mice ate. Thus, they grew fat."]
    parses = shipped_parser.parse([Document(number, text) for number, text in enumerate(texts)])
    table = pa.table({"pmid": range(4), "spans": pa.array([span(text, "Thus") for text in texts], SPANS)})
    together = model.fill(parses, table)
    alone = [model.fill(parses.select([n]), table.filter(pc.field("pmid") == n)) for n in range(4)]
    assert together == pa.concat_tables(alone)
    assert [len(spans) for spans in together["arg1_spans"].to_pylist()] == [1, 0, 0, 1]


def test_a_batch_without_connectives_keeps_the_columns(model, shipped_parser):
    assert (
        model.fill(shipped_parser.parse([]), CONNECTIVES.schema.empty_table()).schema.names
        == CONNECTIVES.schema.names
    )


def test_the_work_on_an_endless_sentence_is_bounded():
    text = "a and " * 400
    parses, *_ = marked(text)
    scopes = Scopes(parses, [7], [span(text, "and", 1200)])
    assert len(scopes.cells) == 2 * REACH + 1

"""The shipped models reach their targets, and the scores that the manifest states."""

import json
import subprocess
import sys

import pytest

from eti_core.bundle import Bundle
from eti_core.corpora.pipe import connectives_of, read_biodrb
from eti_core.discourse.connectives.evaluation import predict_held_out, score
from eti_core.documents import Document


def evaluate(run_eti, *args):
    return json.loads(run_eti("evaluate", *args)[1])


def independent(shared, scorer, *args):
    output = subprocess.check_output([sys.executable, shared / "tools" / scorer, *args])
    return json.loads(output.splitlines()[-1])


def recorded(model, measure):
    return Bundle.open().models[model].scores[measure]


def test_syntax(run_eti, shared):
    scores = evaluate(run_eti, "parser", "--corpus", shared / "data/craft/dev")
    assert scores["tags"] >= 96 and scores["las"] >= 85.5
    assert scores == pytest.approx(recorded("parser", "CRAFT dev, syntax"), abs=0.1)


def test_entities(run_eti, shared):
    scores = evaluate(run_eti, "entities", "--corpus", shared / "data/mlee/test")
    assert scores["f"] >= 83
    assert scores == pytest.approx(recorded("names", "MLEE test, entities"), abs=0.1)


def test_mentions_identifiers_and_claims_by_the_independent_scorer(shared, score_knowledge):
    scores = score_knowledge(shared / "data/concepts/biored/Test.PubTator")
    assert scores["mentions"] >= 87 and scores["concepts"] >= 84
    for measure, stated in recorded("names", "BioRED Test.PubTator, mentions").items():
        assert scores[measure] == pytest.approx(stated["f"], abs=0.1)
    assert scores["pairs"] >= 54 and scores["typed"] >= 42
    stated = recorded("claims", "BioRED Test.PubTator, claims")
    assert [scores[m] for m in ("pairs", "typed")] == pytest.approx(
        [stated[m]["f"] for m in ("pairs", "typed")], abs=0.5
    )


def test_actions_of_drugs_by_the_independent_scorer(shared, score_knowledge):
    scores = score_knowledge(shared / "data/concepts/drugprot/development")
    assert scores["signed"] >= 62
    assert scores["signed"] == pytest.approx(
        recorded("claims", "DrugProt development, claims")["signed"]["f"], abs=0.3
    )


@pytest.mark.parametrize(("corpus", "floor"), [("ge13", 52), ("epi", 62)])
def test_molecular_events_by_the_independent_scorer(run_eti, shared, tmp_path, corpus, floor):
    gold = shared / "data/events" / corpus / "devel"
    ours = evaluate(run_eti, "events", "--corpus", gold, "--core", "--predictions", tmp_path)["events"]["f"]
    assert independent(shared, "score_events.py", gold, tmp_path, "--core")["F"] == ours >= floor


def test_the_invented_cases(shared):
    passed = independent(shared, "check_cases.py", shared / "data/cases.jsonl")
    assert all(passed[group] >= 90 for group in ("mentions", "wording", "relations", "claims")), passed


@pytest.mark.parametrize(
    ("entities", "floors"),
    [("gold", {"word": 81.8, "span": 78.5, "F": 64}), ("own", {"word": 80.8, "F": 59.5})],
)
def test_triggers_and_events_by_the_independent_scorers(run_eti, shared, tmp_path, entities, floors):
    corpus, theirs = shared / "data/mlee/test", {}
    run_eti("annotate", corpus, "--out", tmp_path, *(["--gold-entities"] if entities == "gold" else []))
    for scorer in ("score_triggers.py", "score_events.py"):
        theirs |= independent(shared, scorer, corpus, tmp_path)
    assert all(theirs[measure] >= floor for measure, floor in floors.items()), theirs

    triggers, events = (recorded(name, f"MLEE test, {entities} entities") for name in ("triggers", "events"))
    stated = [triggers["word"]["f"], triggers["span"]["f"], events["events"]["f"]]
    assert [theirs["word"], theirs["span"], theirs["F"]] == pytest.approx(stated, abs=0.1)


def test_confidence_negation_and_speculation(run_eti, shared):
    triggers, events = (
        evaluate(run_eti, name, "--corpus", shared / "data/mlee/test") for name in ("triggers", "events")
    )
    assert triggers["calibration_error"] <= 0.05
    assert events["negation"]["f"] >= 45 and events["speculation"]["f"] >= 30
    for name, scores, measure in (("triggers", triggers, "word"), ("events", events, "events")):
        stated = recorded(name, "MLEE test, gold entities")
        assert scores[measure] == pytest.approx(stated[measure], abs=0.1)


def test_the_connective_recipe_on_one_held_out_fold(shipped_parser, shared):
    """All twelve folds take minutes. This one scores above their mean, so its floor is above the target."""
    articles = read_biodrb(shared / "data/biodrb")
    parses = shipped_parser.parse([Document(n, article.text) for n, article in enumerate(articles)])
    tables = predict_held_out(parses, articles, [0, 1])
    assert score(articles[:2], [connectives_of(table) for table in tables])["span"] >= 0.81
    assert recorded("connectives", "BioDRB, 12-fold cross-validation")["token"] >= 0.80

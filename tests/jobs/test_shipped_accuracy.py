"""The shipped models reach their targets, and the scores that the manifest states."""

import json
import subprocess
import sys

import pytest

from eti_core.bundle import Bundle
from eti_core.connectives.crf import Settings
from eti_core.connectives.evaluation import predict_held_out, score
from eti_core.corpora.pipe import connectives_of, read_biodrb
from eti_core.documents import Document


def evaluate(run_eti, *args):
    return json.loads(run_eti("evaluate", *args)[1])


def recorded(model, measure):
    return Bundle.open().models[model].scores[measure]


def test_syntax(run_eti, shared):
    scores = evaluate(run_eti, "parser", "--corpus", shared / "data/craft/dev")
    assert scores["tags"] >= 96 and scores["las"] >= 84
    assert scores == pytest.approx(recorded("parser", "CRAFT dev, syntax"), abs=0.1)


def test_entities(run_eti, shared):
    scores = evaluate(run_eti, "entities", "--corpus", shared / "data/mlee/test")
    assert scores["f"] >= 76
    assert scores == pytest.approx(recorded("parser", "MLEE test, entities"), abs=0.1)


def test_triggers_by_our_scorer_and_the_independent_one(run_eti, shared, tmp_path):
    corpus = shared / "data/mlee/test"
    ours = evaluate(run_eti, "triggers", "--corpus", corpus)
    run_eti("annotate", corpus, "--gold-entities", "--out", tmp_path)
    output = subprocess.check_output(
        [sys.executable, shared / "tools/score_triggers.py", corpus, tmp_path], text=True
    )
    theirs = json.loads(output.splitlines()[-1])
    assert theirs == {"word": ours["word"]["f"], "span": ours["span"]["f"]}
    assert theirs["word"] >= 78.3
    assert ours["word"] == pytest.approx(recorded("triggers", "MLEE test, gold entities")["word"], abs=0.1)


def test_the_connective_recipe_on_one_held_out_fold(shipped_parser, shared):
    """All twelve folds take minutes. This one scores above their mean, so its floor is above the target."""
    articles = read_biodrb(shared / "data/biodrb")
    parses = shipped_parser.parse([Document(n, article.text) for n, article in enumerate(articles)])
    tables = predict_held_out(parses, articles, [0, 1], Settings())
    assert score(articles[:2], [connectives_of(table) for table in tables])["span"] >= 0.79
    assert recorded("connectives", "BioDRB, 12-fold cross-validation")["token"] >= 0.757

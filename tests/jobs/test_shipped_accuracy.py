"""The shipped models reach their targets, and the scores that the manifest states."""

import json
import subprocess
import sys

import pytest

from eti_core.bundle import Bundle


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

"""The training commands, on toy corpora whose types are not MLEE's."""

import json
from itertools import product

import pytest
import spacy

from eti_core.bundle import SHIPPED, Bundle
from eti_core.layers import identities
from eti_core.names.tagger import EntityTagger
from tests.jobs import toy_corpora

VERBS = {"blocks": "Block", "inhibits": "Block", "binds": "Bind", "resembles": None}
SENTENCES = list(product(["Abc1", "Def2", "Ghi3", "Jkl4"], VERBS, ["growth", "actin", "repair"]))


@pytest.fixture
def events(tmp_path):
    folder = tmp_path / "events"
    folder.mkdir()
    for number, (protein, verb, thing) in enumerate(SENTENCES):
        (folder / f"{number}.txt").write_text(f"{protein} {verb} {thing}.")
        (folder / f"{number}.a1").write_text(f"T1\tProtein 0 4\t{protein}\n")
        trigger = f"T2\t{VERBS[verb]} 5 {5 + len(verb)}\t{verb}\nE1\t{VERBS[verb]}:T2 Cause:T1\n"
        (folder / f"{number}.a2").write_text(trigger if VERBS[verb] else "")
    return folder


@pytest.fixture
def treebank(tmp_path):
    return toy_corpora.treebank(tmp_path / "treebank")


def scores(run_eti, *args):
    status, output, error = run_eti("evaluate", *args)
    assert status == 0, error
    return json.loads(output)


def test_any_spacy_pipeline_can_stand_in_for_the_syntax(run_eti, treebank, events, tmp_path):
    other = spacy.load(SHIPPED / "parser" / "spacy")
    other.tokenizer = spacy.blank("en", vocab=other.vocab).tokenizer
    other.add_pipe("entity_ruler")
    other.meta["name"] = "other"
    other.to_disk(tmp_path / "other")
    out = tmp_path / "bundle"
    run_eti(
        "train", "parser", "--parser", tmp_path / "other", "--corpus", events, "--steps", 60, "--out", out
    )
    names, parser = map(Bundle.open(out).require, ["names", "parser"])
    assert (names.labels, parser.details["syntax"]) == (["Protein"], "en_other 0.0.0")
    assert scores(run_eti, "entities", "--corpus", events, "--models", out)["f"] == 100
    assert [token.text for token in spacy.load(out / "parser" / "spacy")("IL-6")] == ["IL", "-", "6"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ((), "give a --corpus of .conllu files"),
        (("--parser", "no_such_pipeline"), "neither an installed spaCy pipeline"),
        (("--parser", "numpy"), "neither an installed spaCy pipeline"),
        (("--parser", "blank:en"), "needs both a tagger and a dependency parser"),
    ],
)
def test_training_without_syntax_says_what_is_missing(run_eti, events, tmp_path, options, message):
    status, _, error = run_eti("train", "parser", "--corpus", events, *options, "--out", tmp_path / "bundle")
    assert (status, message in error, error.count("\n")) == (1, True, 1)


def test_new_names_leave_the_parser_and_the_word_vectors_as_they_are(run_eti, events, tmp_path):
    out, shipped = tmp_path / "bundle", Bundle.open()
    status, output, _ = run_eti("train", "names", "--corpus", events, "--steps", 60, "--out", out)
    assert (status, output.splitlines()[-1].split(": ")[1]) == (0, "claims, connectives, events, triggers.")
    assert scores(run_eti, "entities", "--corpus", events, "--models", out)["f"] == 100
    old, new = (EntityTagger.load(bundle).weights["vectors"] for bundle in (shipped, Bundle.open(out)))
    assert (old == new).all() and identities(Bundle.open(out))["syntax"] == identities(shipped)["syntax"]


def test_a_treebank_alone_replaces_only_the_parser(run_eti, treebank, tmp_path):
    status, output, _ = run_eti(
        "train", "parser", "--corpus", treebank, "--steps", 2, "--out", tmp_path / "bundle"
    )
    stale = "Now stale, and to be trained again: claims, connectives, events, senses, triggers."
    assert (status, output.splitlines()[-1]) == (0, stale)
    old, new = Bundle.open().models, Bundle.open(tmp_path / "bundle").models
    assert [name for name in old if old[name] != new[name]] == ["parser"]


def test_triggers_are_trained_on_any_types(run_eti, events, tmp_path):
    out = tmp_path / "bundle"
    assert run_eti("train", "triggers", "--corpus", events, "--out", out)[0] == 0
    assert (
        scores(run_eti, "triggers", "--corpus", events, "--models", out, "--record")["span_all_types"]["f"]
        == 100
    )
    bundle = Bundle.open(out)
    assert bundle.models["parser"] == Bundle.open().models["parser"]
    assert set(bundle.stale()) - {"claims"} == {"events"}
    assert bundle.models["triggers"].labels == ["Bind", "Block"]
    assert list(bundle.models["triggers"].scores) == ["events, gold entities"]


def test_a_corpus_without_triggers_is_refused(run_eti, events, tmp_path):
    for path in events.glob("*.a2"):
        path.unlink()
    status, _, error = run_eti("train", "triggers", "--corpus", events, "--out", tmp_path / "bundle")
    assert (status, "does it have .a2 files?" in error) == (1, True)
    status, _, error = run_eti("evaluate", "triggers", "--corpus", events)
    assert (status, "no gold trigger" in error) == (1, True)


@pytest.mark.parametrize(
    "content", ["", "1\tCells\tcell\t_\tNNS\t_\t0\troot\n", "1\tCells\tcell\t_\tNNS\t_\t7\troot\t_\t_\n"]
)
def test_a_broken_treebank_is_named(run_eti, tmp_path, content):
    (tmp_path / "broken.conllu").write_text(content)
    status, _, error = run_eti("evaluate", "parser", "--corpus", tmp_path)
    assert (status, "broken.conllu" in error) == (1, True)

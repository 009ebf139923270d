"""The commands for events, on a toy corpus with types and roles of its own."""

import json
import shutil

import pytest

import eti_core
from eti_core.bundle import Bundle
from jobs.cli import main
from tests.eti_core.events.toy import write, write_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    stuffs = [("actin", "starch"), ("fibrin", "wax"), ("keratin", "actin")]
    return write_corpus(tmp_path_factory.mktemp("toy"), ["Abc1", "Def2", "Ghi3"], stuffs)


@pytest.fixture(scope="module")
def bundle(corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("bundle")
    for model in ("triggers", "events"):
        with pytest.raises(SystemExit, match=r"^0$"):
            main(["train", model, "--corpus", str(corpus), "--out", str(out)])
    return out


@pytest.fixture
def unseen(tmp_path):
    return write_corpus(tmp_path / "unseen", ["Xyz9"], [("collagen", "myosin")])


def test_types_roles_and_shapes_are_learned_from_the_corpus(run_eti, bundle, unseen):
    status, output, _ = run_eti("evaluate", "events", "--corpus", unseen, "--models", bundle, "--record")
    scores = json.loads(output)
    assert (status, scores["events"]) == (0, {"gold": 9, "precision": 100, "recall": 100, "f": 100})
    assert {type: s["gold"] for type, s in scores["types"].items()} == {
        "Join": 1,
        "Making": 4,
        "Rot": 1,
        "Stop": 3,
    }
    assert (
        scores["negation"] == scores["speculation"] == {"gold": 1, "precision": 100, "recall": 100, "f": 100}
    )
    assert Bundle.open(bundle).models["events"].scores == {"unseen, gold entities": scores}


def test_annotate_writes_events_over_the_given_entities(run_eti, bundle, unseen, tmp_path):
    out = tmp_path / "out"
    assert run_eti("annotate", unseen, "--out", out, "--gold-entities", "--models", bundle)[0] == 0
    assert (out / "0-negated.a2").read_text().splitlines() == [
        "T2\tStop 14 19\tblock",
        "T3\tRot 20 25\tdecay",
        "E1\tStop:T2 Doer:T1 Target:E2",
        "E2\tRot:T3",
        "M1\tNegation E1",
    ]
    assert (out / "0-pair.a2").read_text().splitlines()[-1] == "E1\tJoin:T2 Part:T1 Part2:T3"


def test_an_entity_of_the_a2_is_found_where_an_event_needs_it(run_eti, bundle, tmp_path):
    write(tmp_path / "in", "a", "The production of {Stuff myosin} at Lys27 was slow.\nWe like Lys9.")
    run_eti("annotate", tmp_path / "in", "--out", tmp_path, "--gold-entities", "--models", bundle)
    assert (tmp_path / "a.a1").read_text() == "T1\tStuff 18 24\tmyosin\n"
    assert (tmp_path / "a.a2").read_text().splitlines() == [
        "T2\tSpot 28 33\tLys27",
        "T4\tMaking 4 14\tproduction",
        "E1\tMaking:T4 Place:T2 Product:T1",
    ]


def test_new_triggers_leave_the_events_out_until_they_are_trained_again(run_eti, corpus, unseen, tmp_path):
    out = tmp_path / "bundle"
    run_eti("train", "triggers", "--corpus", corpus, "--out", out)
    status, _, error = run_eti("annotate", unseen, "--out", tmp_path / "out", "--models", out)
    assert (status, "run `eti train events` again" in error) == (0, True)
    assert [line[0] for line in (tmp_path / "out" / "0-negated.a2").read_text().splitlines()] == ["T", "T"]
    with pytest.warns(UserWarning, match="eti train events"):
        tables = eti_core.load(out).annotate("Xyz9 does not block decay.")
    assert [len(tables[name]) for name in ("triggers", "events", "arguments", "relations")] == [2, 0, 0, 0]
    status, _, error = run_eti("evaluate", "events", "--corpus", unseen, "--models", out)
    assert (status, "is stale" in error) == (1, True)


def test_one_text_without_entities_arguments_or_modifications_is_enough(run_eti, tmp_path):
    corpus, out = tmp_path / "corpus", tmp_path / "bundle"
    write(corpus, "a", "We saw <Blood_vessel_development angiogenesis>.", "E1 Blood_vessel_development:T1")
    status, _, error = run_eti("train", "events", "--corpus", corpus, "--out", out)
    assert (status, "too small to hold triggers out" in error) == (0, True)
    assert (
        json.loads(run_eti("evaluate", "events", "--corpus", corpus, "--models", out)[1])["events"]["f"]
        == 100
    )


def test_the_trigger_model_must_know_the_types(run_eti, corpus, tmp_path):
    status, _, error = run_eti("train", "events", "--corpus", corpus, "--out", tmp_path / "bundle")
    assert (status, "first run `eti train triggers`" in error, error.count("\n")) == (1, True, 1)


@pytest.mark.parametrize("command", ["train", "evaluate"])
@pytest.mark.parametrize(("lost", "message"), [("*.a2", "has no "), ("*.a1", "is its .a1 file there?")])
def test_a_corpus_that_lacks_files_is_refused(run_eti, corpus, tmp_path, command, lost, message):
    copy = shutil.copytree(corpus, tmp_path / "copy", ignore=shutil.ignore_patterns(lost))
    out = ("--out", tmp_path / "bundle") if command == "train" else ()
    status, _, error = run_eti(command, "events", "--corpus", copy, *out)
    assert (status, message in error, error.count("\n")) == (1, True, 1)

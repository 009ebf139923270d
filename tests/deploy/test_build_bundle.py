"""deploy/build-bundle.sh on invented corpora: killed once, and then run to its end."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from filelock import FileLock

import eti_core
from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from eti_core.tables import rows_of
from jobs.build_bundle import build
from jobs.build_bundle.build import Build
from jobs.build_bundle.recipe import Step, recipe
from tests.etl.standalone import kill_tree
from tests.jobs.toy_corpora import data_folder

pytest.importorskip("torch")

ROOT = Path(__file__).parents[2]
STEPS = [step.name for step in recipe()]
ABOVE_NAMES = ["triggers", "events", "connectives", "claims"]


def script(data, bundle):
    command = [ROOT / "deploy/build-bundle.sh", data, bundle, "--trial"]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return psutil.Popen(command, cwd=ROOT, env=environment, text=True, **pipes)


def finish(data, bundle):
    with script(data, bundle) as process:
        output, _ = process.communicate()
    assert process.returncode == 0, output
    return output


def steps_in(output):
    return re.findall(r"(?m)^Step \d+ of \d+: (.*)", output)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, killed = tmp_path_factory.mktemp("built"), ""
    data, bundle = data_folder(folder / "my data"), folder / "my bundle"
    with script(data, bundle) as process:
        while "Finding entities and triggers" not in killed:
            killed += (line := process.stdout.readline())
            assert line, killed
        kill_tree(process)
    return SimpleNamespace(
        folder=folder, data=data, bundle=bundle, killed=killed, resumed=finish(data, bundle)
    )


@pytest.fixture(scope="module")
def annotate(built):
    return eti_core.load(built.bundle).annotate


@pytest.fixture
def moved(built, tmp_path):
    """A copy of the data, the bundle and the record of its steps, for a test to change."""
    folder = shutil.copytree(built.folder, tmp_path / "moved")
    return SimpleNamespace(data=folder / built.data.name, bundle=folder / built.bundle.name)


@pytest.fixture
def to_train(moved, capsys):
    def models(trial=True):
        Build(recipe(trial), moved.data, moved.bundle).describe()
        return re.findall(r"(?m)^eti train (\w+)", capsys.readouterr().out)

    return models


def test_a_killed_run_goes_on_with_the_step_that_was_cut_off(built):
    cut = STEPS.index("events")
    assert (steps_in(built.killed), steps_in(built.resumed)) == (STEPS[: cut + 1], STEPS[cut:])


def test_a_second_run_does_nothing(built):
    def versions():
        return {path: path.stat().st_mtime_ns for path in built.bundle.rglob("*")}

    before = versions()
    assert finish(built.data, built.bundle) == f"All 23 steps are done. The bundle is in {built.bundle}.\n"
    assert versions() == before


def test_the_bundle_is_whole_and_holds_nothing_else(built):
    bundle = Bundle.open(built.bundle)
    files = [path for path in bundle.path.rglob("*") if path.is_file()]
    assert sorted(files) == sorted(bundle.path / name for name in bundle.files()) and not bundle.stale()
    assert not any(str(built.folder).encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize("name", Bundle.open().models)
def test_the_steps_are_those_that_the_shipped_manifest_records(built, name):
    def recorded(bundle):
        model = bundle.models[name]
        corpora = {(source["name"], source["part"]) for source in model.training_data}
        settings = [model.details.get(key) for key in ("settings", "entities", "ranking", "varied_sentences")]
        return {
            "corpora": None if name == "vocabulary" else corpora,
            "settings": re.sub(r"(?<!min_)(steps': \d+|epochs': \d+, 'documents)", "", str(settings)),
            "trained with": set(model.trained_with),
            "scores": {re.sub(r"\d+-fold", "", measure) for measure in model.scores},
        }

    assert recorded(Bundle.open(built.bundle)) == recorded(Bundle.open())


def test_every_model_has_learned_its_corpus(built):
    scores = {name: model.scores for name, model in Bundle.open(built.bundle).models.items()}
    assert scores["parser"]["CRAFT dev, syntax"]["las"] == 100
    assert scores["names"]["MLEE test, entities"]["f"] == 100
    assert scores["names"]["BioRED Test.PubTator, mentions"]["concepts"]["f"] == 100
    assert scores["events"]["MLEE test, own entities"]["events"]["f"] == 100
    assert scores["claims"]["BioRED Test.PubTator, claims"]["typed"]["f"] >= 80
    assert scores["claims"]["DrugProt development, claims"]["signed"]["f"] >= 80
    assert scores["connectives"]["BioDRB, 2-fold cross-validation"]["span"] == 1
    assert scores["senses"]["BioDRB, 2-fold cross-validation"]["sense"] == 1


def test_a_mention_has_its_identifier_and_its_entity(annotate):
    tables = annotate("Calcium causes tumors\nWe saw TNF.")
    assert list(rows_of(tables["mentions"], "text", "concept_id", "entity_id")) == [
        ("Calcium", "MESH:D002118", None),
        ("tumors", "MESH:D009369", None),
        ("TNF", "HGNC:11892", 0),
    ]


def test_a_sign_becomes_a_predicate(annotate):
    claims = annotate(["Calcium prevents tumors\nWe saw it.", "Calcium causes tumors\nWe saw it."])["claims"]
    assert list(rows_of(claims, "subject_name", "predicate", "sign", "novel")) == [
        ("Calcium", "treats", -1, True),
        ("Calcium", "causes", 1, True),
    ]


@pytest.mark.parametrize("text", ["", "Nothing here.", "Calcium."])
def test_a_text_with_no_pair_is_no_trouble(annotate, text):
    assert not annotate(text)["claims"]


def test_no_claim_depends_on_its_batch(annotate):
    text = "Calcium prevents tumors\nValproic acid inhibits TNF."
    together = annotate([text, "Valproic acid causes breast cancer.", "p53"])["claims"].to_pylist()
    assert annotate(text)["claims"].to_pylist() == [row for row in together if row["pmid"] == 0] != []


@pytest.mark.parametrize(
    ("added", "again"),
    [
        ("elsewhere.txt", []),
        ("biodrb/GeniaRaw/c.txt", ["connectives"]),
        ("events/id/devel/c.txt", ["triggers", "events", "claims"]),
        ("vocabularies/mine.csv", ["vocabulary", "names", *ABOVE_NAMES]),
    ],
)
def test_a_new_input_repeats_the_steps_that_read_it_and_those_after_them(moved, to_train, added, again):
    (moved.data / added).write_text("New.")
    assert to_train() == again


def test_a_change_behind_a_linked_folder_repeats_its_step(tmp_path, monkeypatch):
    def run(text):
        (tmp_path / "elsewhere/a.txt").write_text(text)
        Build([Step("read", [["read", Path("corpus")]])], tmp_path, tmp_path / "bundle").run()
        return len(commands)

    commands = []
    monkeypatch.setattr(build, "_eti", commands.append)
    for folder in ("corpus", "elsewhere"):
        (tmp_path / folder).mkdir()
    (tmp_path / "corpus/GeniaRaw").symlink_to(tmp_path / "elsewhere")
    assert [run("Old."), run("Old."), run("New.")] == [1, 1, 2]


def test_other_options_repeat_their_steps(to_train):
    assert to_train(trial=False) == ["embeddings", "parser", "names", *ABOVE_NAMES]


def test_other_settings_in_the_source_repeat_their_step(to_train, tmp_path, monkeypatch):
    unread = shutil.ignore_patterns("*.safetensors", "*.parquet", "*.marisa", "__pycache__")
    monkeypatch.setattr(build, "SOURCE", shutil.copytree(build.SOURCE, tmp_path / "source", ignore=unread))
    assert to_train() == []
    (build.SOURCE / "claims/training/fitting.py").write_text("")
    assert to_train() == ["claims"]


def test_another_hash_repeats_the_vocabulary_whose_sieve_stores_hashes(tmp_path, monkeypatch):
    def run(source):
        (tmp_path / "learning/hashing.py").write_text(source)
        Build([recipe()[STEPS.index("vocabulary")]], tmp_path, tmp_path / "bundle").run()
        return len(commands)

    commands = []
    monkeypatch.setattr(build, "_eti", commands.append)
    monkeypatch.setattr(build, "SOURCE", tmp_path)
    monkeypatch.setattr(Build, "_made", lambda self, step: ["whole"])
    for folder in ("learning", "vocabularies"):
        (tmp_path / folder).mkdir()
    assert [run("old"), run("old"), run("new")] == [1, 1, 2]


def test_all_the_source_that_the_steps_watch_exists():
    assert [part for step in recipe() for part in step.code if not (build.SOURCE / part).exists()] == []


def test_a_damaged_model_is_trained_and_scored_again(built, moved, capsys):
    (moved.bundle / "senses/types.safetensors").write_bytes(b"")
    (moved.bundle / ".saving-cut-off").mkdir()
    Build(recipe(trial=True), moved.data, moved.bundle).run()
    assert steps_in(capsys.readouterr().err) == ["connectives", *STEPS[-3:]]
    assert Bundle.open(moved.bundle).models == Bundle.open(built.bundle).models
    assert not (moved.bundle / ".saving-cut-off").exists()


def test_a_step_that_fails_ends_the_run_and_is_still_to_do(moved, to_train):
    (moved.data / "biodrb/GeniaAnn/a.txt").rename(aside := moved.data / "a.txt")
    with pytest.raises(SystemExit, match=r"^1$"):
        Build(recipe(trial=True), moved.data, moved.bundle).run()
    aside.rename(moved.data / "biodrb/GeniaAnn/a.txt")
    assert to_train() == ["connectives"]


def test_a_second_builder_is_refused(moved):
    with FileLock(f"{moved.bundle}.build/lock"), pytest.raises(EtiError, match="another run is building"):
        Build(recipe(), moved.data, moved.bundle).run()


def test_all_that_is_missing_is_named_before_any_work(tmp_path):
    data = data_folder(tmp_path / "data")
    for corpus in ("genia", "craft/dev"):
        shutil.rmtree(data / corpus)
    with pytest.raises(EtiError, match="lacks craft/dev, genia: "):
        Build(recipe(), data, tmp_path / "bundle")


def test_the_real_corpora_are_where_the_steps_look(shared, tmp_path, capsys):
    Build(recipe(), shared / "data", tmp_path / "bundle").describe()
    assert capsys.readouterr().out.count("eti train ") == 8 and not any(tmp_path.iterdir())

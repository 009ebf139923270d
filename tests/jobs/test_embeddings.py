import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from eti_core.bundle import Bundle
from eti_core.embeddings.token_ids import INDEX, Shard, format_index, shard_name
from eti_core.embeddings.training import Training
from eti_core.embeddings.vectors import Embeddings
from eti_core.errors import EtiError
from eti_core.strings import Strings
from jobs import train_embeddings
from jobs.cli import embeddings, main

VOCABULARY = ["NUMBER", "UNUSUAL", "UNKNOWN", "cell", "grow"]


@pytest.fixture
def ids(tmp_path):
    folder = tmp_path / "ids"
    folder.mkdir()
    (folder / shard_name(0)).write_bytes(Shard(np.arange(2000) % 5, np.full(20, 100)).to_bytes())
    (folder / INDEX).write_bytes(format_index(VOCABULARY, shards=1))
    return folder


@pytest.fixture
def empty_bundle(tmp_path):
    (tmp_path / "bundle").mkdir()
    (tmp_path / "bundle/manifest.json").write_text(json.dumps({"format_version": 1, "models": {}}))
    return tmp_path / "bundle"


def test_the_torch_job_saves_vectors_without_spark_or_spacy(ids, empty_bundle):
    script = [sys.executable, "-X", "importtime", train_embeddings.__file__]
    options = ["--out", empty_bundle, "--epochs", "1", "--negatives", "uniform"]
    log = subprocess.run([*script, ids, *options], capture_output=True, text=True, check=True).stderr

    imported = {line.split("|")[-1].strip() for line in log.splitlines()}
    assert imported & {"torch", "pyspark", "spacy"} == {"torch"}
    bundle = Bundle.open(empty_bundle)
    assert Embeddings.load(bundle).lookup(Strings.encode(["Cells"])).shape == (1, 50)
    assert bundle.models["embeddings"].details["settings"]["negatives"] == "uniform"
    assert sorted(path.name for path in empty_bundle.iterdir()) == ["embeddings", "manifest.json"]


def test_one_command_runs_both_jobs(tmp_path, capsys):
    record = {"pmid": 1, "title": "Cells grow.", "abstract": "The cell grows in 2 days."}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    warehouse, out = str(tmp_path / "warehouse"), tmp_path / "bundle"

    for command in (
        ["run", str(tmp_path / "in.jsonl"), "--out", warehouse],
        ["train", "embeddings", "--warehouse", warehouse, "--out", str(out), "--vocabulary-size", "2"],
    ):
        with pytest.raises(SystemExit, match="0"):
            main(command)

    assert Embeddings.load(Bundle.open(out)).vocabulary.entries == VOCABULARY
    assert "to be trained again: events, triggers" in capsys.readouterr().out


def test_an_interrupted_job_resumes(ids, empty_bundle, monkeypatch, capsys):
    def first_round_only(training, run=Training.run):
        yield next(run(training))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Training, "run", first_round_only)
        embeddings.train_on_ids(ids, empty_bundle, epochs=2)
    assert not Bundle.open(empty_bundle).models
    capsys.readouterr()

    embeddings.train_on_ids(ids, empty_bundle, epochs=2)

    assert [line.split(":")[0] for line in capsys.readouterr().err.splitlines()] == ["Round 2 of 2"]
    assert list(Bundle.open(empty_bundle).models) == ["embeddings"]


def test_the_spark_job_reports_a_mistake_in_one_line(tmp_path):
    script = Path(train_embeddings.__file__).with_name("embedding_corpus.py")
    command = [sys.executable, script, tmp_path / "nowhere", "--out", tmp_path / "ids"]
    result = subprocess.run(command, capture_output=True, text=True)
    [line] = result.stderr.splitlines()
    assert (result.returncode, line.startswith("eti: There is no warehouse at")) == (1, True)


def test_without_torch_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(EtiError, match=r'pip install "\.\[train\]"'):
        embeddings.train(str(tmp_path), tmp_path / "bundle")

import json
import pkgutil
import site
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
from eti_core.learning.strings import Strings
from jobs import train_embeddings
from jobs.cli import embeddings

VOCABULARY = ["NUMBER", "UNUSUAL", "UNKNOWN", "cell", "grow"]
# What `pip install torch numpy` brings, and our two packages.
BARE_IMAGE = {"torch", "torchgen", "functorch", "triton", "nvidia", "cuda", "numpy", "eti_core", "jobs"}
BARE_IMAGE |= {
    "filelock",
    "fsspec",
    "jinja2",
    "markupsafe",
    "mpmath",
    "networkx",
    "sympy",
    "typing_extensions",
}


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


def test_the_torch_job_needs_only_torch_and_numpy(ids, empty_bundle):
    installed = {module.name for module in pkgutil.iter_modules(site.getsitepackages())}
    absent = installed - BARE_IMAGE - sys.stdlib_module_names
    assert {"typer", "safetensors", "pyarrow", "Stemmer", "spacy", "pyspark"} <= absent
    script = f"import runpy, sys; sys.modules.update(dict.fromkeys({sorted(absent)})); "
    script += f"runpy.run_path({train_embeddings.__file__!r}, run_name='__main__')"
    options = ["--out", empty_bundle, "--epochs", "1", "--negatives", "uniform"]
    subprocess.run([sys.executable, "-c", script, ids, *options], check=True)

    bundle = Bundle.open(empty_bundle)
    assert Embeddings.load(bundle).lookup(Strings.encode(["Cells"])).shape == (1, 50)
    assert bundle.models["embeddings"].details["settings"]["negatives"] == "uniform"
    assert sorted(path.name for path in empty_bundle.iterdir()) == ["embeddings", "manifest.json"]


def test_one_command_runs_both_jobs(run_eti, sample, tmp_path):
    options = "--vocabulary-size", 2, "--documents-per-step", 3, "--epochs", 1
    status, output, _ = run_eti("train", "embeddings", "--warehouse", sample, "--out", tmp_path, *options)

    assert (status, "to be trained again: claims, events, triggers" in output) == (0, True)
    assert Embeddings.load(Bundle.open(tmp_path)).vocabulary.entries == [*VOCABULARY[:3], "of", "in"]
    assert Bundle.open(tmp_path).models["embeddings"].details["settings"]["documents_per_step"] == 3


def test_an_interrupted_job_resumes(ids, empty_bundle, monkeypatch, capsys):
    def first_round_only(training, run=Training.run):
        yield next(run(training))
        raise KeyboardInterrupt

    command = [str(ids), "--out", str(empty_bundle), "--epochs", "2", "--checkpoint-seconds", "0"]
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(Training, "run", first_round_only)
        train_embeddings.main(command)
    assert not Bundle.open(empty_bundle).models
    capsys.readouterr()

    train_embeddings.main(command)

    said = [line.split(":")[0] for line in capsys.readouterr().err.splitlines()]
    assert said[2:] == ["Resuming after round 1.", "Round 2 of 2"]
    assert list(Bundle.open(empty_bundle).models) == ["embeddings"]


def test_a_checkpoint_of_an_earlier_release_is_passed_over_aloud(ids, empty_bundle, capsys):
    (empty_bundle / train_embeddings.UNFINISHED).mkdir()
    (empty_bundle / train_embeddings.UNFINISHED / "checkpoint-0123456789abcdef.safetensors").touch()
    train_embeddings.main([str(ids), "--out", str(empty_bundle), "--epochs", "1"])
    said = [line.split(":")[0] for line in capsys.readouterr().err.splitlines()]
    assert said[2:] == ["Starting afresh", "Round 1 of 1"]


@pytest.mark.parametrize("option", ["--epochs=0", "--documents-per-step=0", "--negatives=all", "--epoch=1"])
def test_a_wrong_option_is_named_once_on_each_machine(ids, empty_bundle, monkeypatch, capsys, option):
    def run(local_rank):
        monkeypatch.setenv("LOCAL_RANK", local_rank)
        with pytest.raises(SystemExit) as stopped:
            train_embeddings.main([str(ids), "--out", str(empty_bundle), option])
        return stopped.value.code, capsys.readouterr().err

    status, said = run("0")
    assert status == 2 and option.split("=")[0] in said.splitlines()[-1]
    assert run("1") == (0, "")


@pytest.mark.parametrize("rate", ["0", "nan", "2"])
def test_an_impossible_learning_rate_is_refused(ids, empty_bundle, rate):
    with pytest.raises(SystemExit, match="eti: the learning rate must be"):
        train_embeddings.main([str(ids), "--out", str(empty_bundle), "--learning-rate", rate])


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

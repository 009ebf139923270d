from dataclasses import dataclass

import pytest

from eti_core.errors import EtiError
from eti_core.reproduction.steps import Steps, fingerprint


@dataclass(frozen=True)
class Settings:
    c: float


def test_a_step_runs_once_for_each_name_and_inputs(tmp_path):
    ran = []

    def run(name, c):
        return Steps(tmp_path, ran.append).value(name, [Settings(c)], lambda: (name, c))

    results = [run("fit", 1), run("fit", 1), run("fit", 2), run("Fit", 1)]
    assert results == [["fit", 1], ["fit", 1], ["fit", 2], ["Fit", 1]]
    assert ran == ["fit", "fit", "Fit"]


def test_an_interrupted_step_leaves_nothing_and_runs_again(tmp_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Steps(tmp_path).folder("fit", [], interrupted)
    assert not list(tmp_path.iterdir())
    folder = Steps(tmp_path).folder("fit", [], lambda draft: (draft / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_a_file_counts_by_its_content(tmp_path):
    for name, content in {"a": "same", "b": "same", "c": "other"}.items():
        (tmp_path / name).write_text(content)
    assert fingerprint(tmp_path / "a") == fingerprint(tmp_path / "b") != fingerprint(tmp_path / "c")


def test_a_damaged_result_is_named(tmp_path):
    Steps(tmp_path).value("fit", [], lambda: 1)
    next(tmp_path.glob("*/result.json")).write_text("{")
    with pytest.raises(EtiError, match=r"fit-\w+ is damaged: delete it"):
        Steps(tmp_path).value("fit", [], lambda: 1)

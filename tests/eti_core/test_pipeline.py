import copy
import pickle
import subprocess
import sys

import pytest

import eti_core

EXAMPLE = """
import sys
sys.modules.update(lightgbm=None, pyspark=None, torch=None)
import eti_core
tables = eti_core.load().annotate("VEGF induces angiogenesis. However, the mice did not survive.")
print(tables["triggers"]["text"].to_pylist()[:2], tables["connectives"]["text"].to_pylist())
"""


def test_the_api_needs_neither_spark_nor_torch():
    run = subprocess.run([sys.executable, "-c", EXAMPLE], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("['induces', 'angiogenesis'] ['However']\n", "")


@pytest.fixture(scope="module")
def pipeline():
    return eti_core.load()


@pytest.mark.parametrize("text", [None, float("nan"), b"Cells grew.", "\ud800"])
def test_what_is_not_text_is_named(pipeline, text):
    with pytest.raises(eti_core.EtiError, match="text 1 "):
        pipeline.annotate(["Cells grew.", text])


def test_rows_carry_the_place_of_their_text(pipeline):
    tables = pipeline.annotate(iter(["Cells grew.", *[""] * 150, "They died."]))
    assert tables["sentences"]["pmid"].to_pylist() == [0, 151]
    assert {name: table.schema for name, table in pipeline.annotate([]).items()} == {
        name: table.schema for name, table in tables.items()
    }


def test_a_pipeline_is_pickled_with_its_models_and_copied_without_loading_them(pipeline):
    sent = pickle.dumps(pipeline)
    received, text = pickle.loads(sent), "VEGF induces angiogenesis in mice."
    assert received.annotate(text) == pipeline.annotate(text)
    assert len(pickle.dumps(received)) == pytest.approx(len(sent), rel=0.001)
    assert copy.copy(pipeline) is copy.deepcopy(pipeline) is pipeline

import subprocess
import sys

import eti_core

EXAMPLE = """
import sys
sys.modules.update(pyspark=None, torch=None)
import eti_core
tables = eti_core.load().annotate("VEGF induces angiogenesis. However, the mice did not survive.")
print(tables["triggers"]["text"].to_pylist()[:2], tables["connectives"]["text"].to_pylist())
"""


def test_the_api_needs_neither_spark_nor_torch():
    run = subprocess.run([sys.executable, "-c", EXAMPLE], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("['induces', 'angiogenesis'] ['However']\n", "")


def test_rows_carry_the_place_of_their_text():
    pipeline = eti_core.load()
    tables = pipeline.annotate(iter(["Cells grew.", "", "They died."]))
    assert tables["sentences"]["pmid"].to_pylist() == [0, 2]
    assert {name: table.schema for name, table in pipeline.annotate([]).items()} == {
        name: table.schema for name, table in tables.items()
    }

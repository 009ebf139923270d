"""The examples of docs/sql.md, taken from the page and run on the abstracts of `findings`."""

import json
import re
from pathlib import Path

import duckdb
import pytest

from etl.sql.athena import athena_ddl
from tests.etl.findings import LONG

PAGE = (Path(__file__).parents[3] / "docs/sql.md").read_text("utf-8")
EXAMPLES = dict(
    re.findall(r"^### ([^\n]+)\n.*?^```(?:sql|python)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
)
QUESTIONS = {int(title.partition(".")[0]): sql for title, sql in EXAMPLES.items() if title[0].isdigit()}

VEGF, VESSELS = "vascular endothelial growth factor", "Blood_vessel_development"
BECAUSE = "VEGF promotes angiogenesis because it binds KDR."
MOVED, THEREFORE = "HIF moved to the nucleus.", "Therefore Endostatin promotes angiogenesis."
ANSWERS = {
    # Heparin is denied, Aspirin is a guess, and the paper on Curcumin and Endostatin is retracted.
    1: [("Endostatin", 2, "1: Endostatin inhibits angiogenesis.")],
    2: [
        (
            1,
            "Endostatin NOT induce (apoptosis of endothelial cells)",
            "contrasts with",
            "VEGF induced (phosphorylation of Akt)",
            LONG,
        ),
        (2, "binds (VEGF; KDR)", "is the cause of", "VEGF promotes (angiogenesis)", BECAUSE),
        (12, "moved (HIF)", "is the cause of", "Endostatin promotes (angiogenesis)", f"{MOVED} {THEREFORE}"),
    ],
    3: [("promotes", VESSELS, "angiogenesis", 1), ("promotes", "Phosphorylation", "Akt", 1)],
    4: [("endostatin", VESSELS, "angiogenesis", [12], [1, 2, 3])],
    5: [("curcumin", -1, VESSELS, "angiogenesis", [3])],
    6: [("KDR", VEGF, 1)],
    7: [(12, "HIF", "moved", "nucleus", MOVED)],
    8: [(1, "Aspirin", "inhibit", "angiogenesis", "Aspirin may inhibit angiogenesis.")],
    9: [(2019, 1, 100), (2021, 3, 0), (2022, 1, 0)],
    10: [
        (12, "Heparin", "inhibit", "angiogenesis", True, "Heparin does not inhibit angiogenesis."),
        (12, "Endostatin", "promotes", "angiogenesis", False, THEREFORE),
    ],
}
DENIED = [(1, 2019, "induce"), (12, 2022, "inhibit")]


@pytest.fixture(autouse=True)
def _beside_the_warehouse(annotated, monkeypatch):
    monkeypatch.chdir(annotated.parent)


@pytest.mark.parametrize("number", sorted(ANSWERS.keys() | QUESTIONS.keys()))
def test_a_question_gets_the_right_answer(run_eti, number):
    status, out, err = run_eti("sql", "warehouse", QUESTIONS[number], "--format", "json")
    assert status == 0, err
    assert [tuple(row.values()) for row in json.loads(out)] == ANSWERS[number]


def test_plain_duckdb():
    with duckdb.connect() as connection:
        assert connection.sql(EXAMPLES["DuckDB"]).fetchall() == DENIED


def test_spark_sql(spark, annotated):
    # The JVM keeps the working folder that it started in.
    query = EXAMPLES["Spark SQL"].replace("`warehouse/", f"`{annotated}/")
    assert spark.sql(query).collect() == DENIED


def test_pandas():
    names = {}
    exec(EXAMPLES["pandas"], names)
    assert list(names["denied"].itertuples(index=False)) == DENIED


def test_the_ddl_is_what_the_command_prints():
    assert EXAMPLES["Athena"].strip() in athena_ddl("s3://bucket/medline")

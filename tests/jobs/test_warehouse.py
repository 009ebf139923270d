"""The commands, with Spark and the shipped models."""

import json
import os
import re
import subprocess
import sys

import duckdb
import pytest

from etl.files.storage import Storage
from etl.readers.inputs import SAMPLE
from etl.spark.session import spark_session
from etl.warehouse.lock import hold_lock
from tests.etl.builders import Site, article, publish, xml_file
from tests.etl.references import assert_no_row_dangles

SPANS = ("sentences", "entities", "triggers", "connectives")


def sql(warehouse, query):
    """In plain DuckDB, straight from the files."""
    with duckdb.connect() as connection:
        for table in ("documents", *SPANS):
            connection.read_parquet(f"{warehouse}/{table}/*.parquet").create_view(table)
        return connection.sql(query).fetchall()


def assert_offsets_cut_the_text(warehouse):
    cut = "substr(title || chr(10) || abstract, start_char + 1, end_char - start_char)"
    for table in SPANS:
        query = (
            f"SELECT count(*), count(*) FILTER ({cut} = text) FROM {table} LEFT JOIN documents USING (pmid)"
        )
        [(rows, right)] = sql(warehouse, query)
        assert rows == right > 0, table


def same_rows(warehouse):
    return {
        table: [
            {key: pytest.approx(v, abs=1e-4) if key == "confidence" else v for key, v in row.items()}
            for row in rows
        ]
        for table, rows in Site(warehouse, None).contents().items()
    }


def test_the_sample_gives_rows_that_any_engine_reads(sample):
    assert sql(sample, "SELECT count(*), min(journal) FROM documents") == [
        (8, "Invented sample, not real research")
    ]
    assert_offsets_cut_the_text(sample)
    assert ("angiogenesis", "Blood_vessel_development") in sql(sample, "SELECT text, type FROM triggers")
    assert sql(
        sample, "SELECT section, section_category FROM sentences ORDER BY pmid, sentence_id LIMIT 2"
    ) == [
        (None, "TITLE"),
        ("BACKGROUND", "BACKGROUND"),
    ]
    for table in ("documents", "sentences", "events", "changes"):
        rows = spark_session().read.parquet(str(sample / table)).collect()
        assert len(rows) == len(Site(sample, None).rows(table))


def test_the_stages_one_by_one_give_the_same_rows(run_eti, sample, tmp_path):
    status, out, _ = run_eti("ingest", SAMPLE, "--out", tmp_path / "staged", "--block-size", 3)
    assert (status, out.splitlines()[-1]) == (0, "Citations waiting for `eti extract`: 8.")
    assert "Parsed: 8." in run_eti("parse", tmp_path / "staged")[1]
    assert "Extracted: 8." in run_eti("extract", tmp_path / "staged")[1]
    assert run_eti("copy", tmp_path / "staged", "--out", tmp_path / "copy")[0] == 0
    assert Site(tmp_path / "copy", None).contents() == same_rows(sample)
    assert "nothing new" in run_eti("run", SAMPLE, "--out", tmp_path / "copy")[1]


def test_without_input_a_real_warehouse_is_finished_and_gets_no_sample(run_eti, tmp_path):
    run_eti("ingest", xml_file(tmp_path / "a.xml", article(1)), "--out", tmp_path / "w")
    status, _, err = run_eti("run", "--out", tmp_path / "w")
    assert (status, "only finishes what is waiting" in err) == (0, True)
    assert sql(tmp_path / "w", "SELECT pmid FROM documents UNION SELECT pmid FROM sentences") == [(1,)]
    assert sql(tmp_path / "w", "SELECT count(*) FROM sentences") == [(2,)]


def test_relabelled_sentences_are_as_the_parser_labels_them(run_eti, sample, tmp_path):
    (tmp_path / "bare.xml").write_text(
        re.sub(r' (Label|NlmCategory)="[^"]*"', "", SAMPLE.read_text("utf-8")), "utf-8"
    )
    run_eti("run", tmp_path / "bare.xml", "--out", tmp_path / "w")
    out = run_eti("run", SAMPLE, "--out", tmp_path / "w")[1].lower()
    assert ("revised" in out, "parsed" in out) == (True, False)
    assert Site(tmp_path / "w", None).contents() == same_rows(sample)


def test_offsets_count_code_points_and_blank_text_has_no_rows(run_eti, tmp_path):
    texts = [
        ("", ""),
        (" ", "\n"),
        ("", "𝛂-Actin and 😀 VEGF\u00a0induced\u2009growth.\r\n However, it failed."),
    ]
    lines = [json.dumps({"pmid": 2**31 - n, "title": t, "abstract": a}) for n, (t, a) in enumerate(texts, 1)]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    assert run_eti("run", tmp_path / "in.jsonl", "--out", tmp_path / "w")[0] == 0
    assert_offsets_cut_the_text(tmp_path / "w")
    assert sql(tmp_path / "w", "SELECT DISTINCT pmid FROM sentences") == [(2**31 - 3,)]


def test_a_real_baseline_file_and_its_update(run_eti, shared, tmp_path):
    feed = shared / "data/medline/feed-2020"
    files = feed / "baseline/pubmed20n1015.xml.gz", feed / "updatefiles/pubmed20n1016.xml.gz"
    assert run_eti("run", *files, "--out", tmp_path)[0] == 0
    assert sql(tmp_path, "SELECT count(*) FROM documents") == [(1126,)]
    assert_offsets_cut_the_text(tmp_path)
    assert_no_row_dangles(Site(tmp_path, None))


def test_a_bad_file_is_named_in_one_line(run_eti, tmp_path):
    (tmp_path / "page.xml").write_text("<html/>")
    status, out, err = run_eti("ingest", tmp_path / "page.xml", "--out", tmp_path / "w")
    assert (status, out) == (1, "")
    assert err.splitlines()[-1].startswith("eti: page.xml is not PubMed XML")


def test_a_dry_run_prints_the_plan_and_writes_nothing(run_eti, tmp_path):
    for name in ("baseline/26n0001", "updatefiles/26n0002", "updatefiles/26n0004"):
        publish(tmp_path / "feed", name, article(1))
    status, out, err = run_eti("nightly", "--source", tmp_path / "feed", "--out", tmp_path / "w", "--dry-run")
    assert out.splitlines()[:2] == ["baseline/pubmed26n0001.xml.gz", "updatefiles/pubmed26n0002.xml.gz"]
    assert (status, "pubmed26n0003.xml.gz is missing" in err) == (1, True)
    assert not (tmp_path / "w").exists()


def test_a_nights_summary_names_the_files_that_a_slice_lacks(run_eti, tmp_path):
    for name in ("baseline/26n0001", "updatefiles/26n0004"):
        publish(tmp_path / "feed", name, article(1))
    for option in (["--dry-run"], ["--max-files", 0]):
        status, out, _ = run_eti("nightly", "--source", tmp_path / "feed", "--out", tmp_path / "w", *option)
        assert (status, out.splitlines()[-1]) == (0, "Of the 2026 files, the source lacks 0002 to 0003.")


def test_a_second_writer_exits_with_the_status_for_later(run_eti, sample):
    with hold_lock(Storage.at(sample)):
        status, _, err = run_eti("extract", sample)
    assert (status, "Another run is writing" in err) == (75, True)


def test_after_kill_9_the_same_command_finishes_and_a_quiet_night_needs_no_java(run_eti, sample, tmp_path):
    records = SAMPLE.read_text("utf-8").partition("<PubmedArticleSet>")[2].partition("</PubmedArticleSet>")[0]
    publish(tmp_path / "feed", "baseline/26n0001", records)
    warehouse = tmp_path / "w"
    arguments = ["nightly", "--source", (tmp_path / "feed").as_uri(), "--out", str(warehouse)]
    command = [sys.executable, "-m", "jobs.cli", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as victim:
        assert any(line.startswith("Writing documents") for line in victim.stderr)
        victim.kill()  # The driver alone: its JVM is left to find out.
    assert "was killed." in run_eti("status", warehouse)[1]
    assert run_eti(*arguments)[0] == 0
    assert Site(warehouse, None).contents() == same_rows(sample)

    quiet = subprocess.run(
        command, env=os.environ | {"JAVA_HOME": os.devnull}, capture_output=True, text=True
    )
    assert (quiet.returncode, quiet.stderr) == (0, "")
    assert "nothing new" in quiet.stdout

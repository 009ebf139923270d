import os
import re
import shlex
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import psutil
import pyarrow as pa
import pytest
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from eti_core.errors import EtiError
from etl.errors import TryLater
from etl.files.storage import Storage
from etl.readers.inputs import SAMPLE
from etl.spark.cluster import SparkCluster
from etl.spark.jobs import job_errors
from etl.spark.master import was_chosen
from etl.spark.session import check_java


def test_a_users_mistake_on_an_executor_comes_back_as_one_line(spark):
    def fail(_):
        raise EtiError("The bundle\nis wrong.")

    with pytest.raises(EtiError, match=r"^The bundle is wrong\.$"):
        SparkCluster().run("Failing", fail, [1])


def test_failing_storage_on_an_executor_comes_back_as_one_line(spark, tmp_path):
    with pytest.raises(EtiError, match=r"^Storage failed: [^\n]*missing[^\n]*all machines share\.$"):
        SparkCluster().run("Failing", Storage.at(tmp_path).open, ["missing"])


def test_workers_have_one_heap_unless_a_setting_says_otherwise(spark, monkeypatch):
    def pool(_):
        return pa.default_memory_pool().backend_name, os.environ["MALLOC_ARENA_MAX"]

    monkeypatch.setattr(spark.sparkContext, "environment", {"MALLOC_ARENA_MAX": "3"})  # spark.executorEnv
    assert SparkCluster().run("Asking", pool, [0]) == [("system", "3")]


def test_a_cycle_that_outlives_its_task_is_collected_in_the_end():
    work = """
import weakref
from etl.spark.workers import TASKS_PER_FULL_COLLECTION, collect_new_garbage
def cycle(): pass
cycle.itself, watched = cycle, weakref.ref(cycle)
collect_new_garbage()
del cycle
for _ in range(TASKS_PER_FULL_COLLECTION):
    collect_new_garbage()
print(watched())
"""
    assert subprocess.check_output([sys.executable, "-c", work]) == b"None\n"


def test_a_task_outlasts_a_killed_worker_and_a_passing_failure(spark, tmp_path):
    def work(folder):
        attempt = len(list(folder.iterdir())) + 1
        (folder / str(attempt)).touch()
        if attempt == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        if attempt == 2:
            raise TryLater("S3 is busy.")
        return attempt

    assert SparkCluster().run("Retrying", work, [tmp_path]) == [3]


@pytest.mark.parametrize(
    "work",
    [lambda _: os.kill(os.getpid(), signal.SIGKILL), lambda _: bytes(2**62)],
    ids=["killed", "refused"],
)
def test_a_worker_that_keeps_dying_is_one_line_about_memory(spark, work):
    with pytest.raises(TryLater, match=r"^A task's worker died[^\n]*memory[^\n]*$"):
        SparkCluster().run("Dying", work, [0])


def test_a_python_that_is_killed_as_it_starts_is_one_line_about_memory():
    """These are Spark's words for it."""
    words = "EOFException occurred while reading the port number from pyspark.daemon's stdout"
    with pytest.raises(TryLater, match=r"^A task's worker died"), job_errors():
        raise PySparkException(f"SparkException: {words} and terminated with code: 137.")


LOSING_JAVA = """
import os, signal, sys, time, psutil
from pathlib import Path
from etl.benchmark import trial
from etl.readers.inputs import SAMPLE
from jobs.cli import main

def fail_once(mark):
    if not mark.exists():
        mark.touch()
        raise OSError

def measure(cluster, *_):
    cluster.run("Job", fail_once, [Path(sys.argv[1])])
    [java] = [child for child in psutil.Process().children() if child.name() == "java"]
    try:
        cluster.run("Job", lambda pid: (os.kill(pid, signal.SIGKILL), time.sleep(600)), [java.pid])
    except Exception as during:
        print(during)
    try:
        cluster.cores
    except Exception as between:
        print(between)
    cluster.run("Job", abs, [0])

trial.measure = measure
main(["benchmark", str(SAMPLE), "--cores", "1", "--stock", "none"])
"""


def test_a_benchmark_retries_too_and_a_killed_jvm_is_one_line_in_a_job_after_it_and_at_exit(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", LOSING_JAVA, tmp_path / "mark"], capture_output=True, text=True
    )
    [message] = [line for line in done.stderr.splitlines() if not line.startswith("Job")]
    assert re.fullmatch(r"eti: Spark's Java process has ended.*memory.*", message)
    assert (done.returncode, done.stdout.splitlines()) == (75, [message.removeprefix("eti: ")] * 2)


@pytest.mark.parametrize(
    ("master", "options", "defaults", "chosen"),
    [
        ("local[*]", "", "# spark.master yarn", False),
        ("local[*]", "--master local[*]", "", True),
        ("local[*]", "--properties-file mine.conf", "", True),
        ("local[*]", "", "spark.master local[*]", True),
        ("local[2]", "", "", True),
    ],
)
def test_only_a_master_that_nobody_chose_is_changed(tmp_path, monkeypatch, master, options, defaults, chosen):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.delenv("MASTER", raising=False)
    (tmp_path / "spark-defaults.conf").write_text(defaults)
    (tmp_path / "mine.conf").write_text("spark.master=local[*]")
    assert was_chosen(master, f"org.apache.spark.deploy.SparkSubmit {options} run.py") == chosen


@pytest.mark.parametrize("name", ["SPARK_REMOTE", "SPARK_CONNECT_MODE_ENABLED"])
def test_spark_connect_is_refused_in_one_line(run_eti, monkeypatch, tmp_path, name):
    monkeypatch.setenv(name, "sc://127.0.0.1:1")
    status, _, error = run_eti("ingest", SAMPLE, "--out", tmp_path / "warehouse")
    assert (status, error.count("\n")) == (1, 1) and error.startswith("eti: ETI cannot run on Spark Connect")


@pytest.mark.parametrize("settings", [{"spark.remote": "sc://127.0.0.1:1"}, {"spark.api.mode": "connect"}])
def test_settings_that_ask_for_spark_connect_are_refused(spark, monkeypatch, settings):
    monkeypatch.setattr(SparkSession, "getActiveSession", lambda: None)
    with pytest.raises(EtiError, match=r"^ETI cannot run on Spark Connect"):
        SparkCluster(settings).run("Refused", abs, [0])


def test_a_platforms_session_without_a_context_is_refused(monkeypatch):
    monkeypatch.setattr(SparkSession, "getActiveSession", object)
    with pytest.raises(EtiError, match=r"^ETI cannot run on Spark Connect or serverless Databricks"):
        SparkCluster().run("Refused", abs, [0])


def test_a_fault_of_ours_keeps_its_trace(spark):
    with pytest.raises(Exception, match=r"(?s)Traceback.*ZeroDivisionError") as caught:
        SparkCluster().run("Failing", lambda zero: 1 / zero, [0])
    assert not isinstance(caught.value, EtiError)


@pytest.mark.skipif(not find_spec("torch"), reason="torch is not installed")
def test_a_worker_does_not_import_torch_though_it_is_installed(tmp_path):
    work = """
import sys
from eti_core.bundle import Bundle
from etl.readers.inputs import SAMPLE
from eti_core.layers import LAYERS
from tests.etl.builders import Site
print(Site(sys.argv[1], Bundle.open(), LAYERS).run(SAMPLE)["extracted"], "torch" in sys.modules)
"""
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", work, tmp_path], cwd=root) == b"8 False\n"


def test_ctrl_c_during_a_job_or_the_wait_for_an_executor_prints_no_trace(tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nkill -INT "$DRIVER" && exec {shlex.quote(sys.executable)} "$@"\n')
    python.chmod(0o755)
    work = """
import os, signal, sys, time
from types import SimpleNamespace
from etl.spark.cluster import SparkCluster
from etl.stages.embedding_corpus import write_token_ids
from etl.spark.executors import check_executors
from etl.spark.session import spark_session
from etl.files.storage import Storage
os.environ["DRIVER"] = str(os.getpid())
cluster = SparkCluster()
try:
    cluster.run("Waiting", lambda pid: (os.kill(pid, signal.SIGINT), time.sleep(600)), [os.getpid()])
except KeyboardInterrupt:
    print("job")
def interrupt(*args, pid=os.getpid(), **options):
    os.kill(pid, signal.SIGINT), time.sleep(600)
warehouse = SimpleNamespace(blocks=lambda table: [0], scan=interrupt)
try:
    write_token_ids(spark_session(), warehouse, Storage.at(sys.argv[2]), 4)
except KeyboardInterrupt:
    print("ids")
cluster.context.pythonExec = sys.argv[1]
try:
    check_executors(cluster.context)
except KeyboardInterrupt:
    print("check")
"""
    done = subprocess.run([sys.executable, "-c", work, python, tmp_path], capture_output=True, text=True)
    assert done.stdout == "job\nids\ncheck\n" and "Traceback" not in done.stderr, done.stderr


def test_local_spark_listens_on_loopback_alone(spark):
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    listening = {c.laddr.ip for p in processes for c in p.net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


@pytest.mark.parametrize(
    ("answer", "found"), [(None, "none"), ("1.8.0_392", "Java 8"), ("11.0.2", "Java 11")]
)
def test_a_missing_or_old_java_is_one_line_with_the_install_command(tmp_path, monkeypatch, answer, found):
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    if answer:
        (tmp_path / "java").write_text(f"#!/bin/sh\necho 'openjdk version \"{answer}\"' >&2\n")
        (tmp_path / "java").chmod(0o755)
    with pytest.raises(
        EtiError, match=rf"^Spark needs Java 17 or later, and PATH has {found}\. Install it: \w+ install"
    ):
        check_java()

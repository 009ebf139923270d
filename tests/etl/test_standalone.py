import json
import os
import shutil
import socket
import subprocess
import sys
import time
import venv
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from eti_core.bundle import Bundle
from eti_core.pipeline import check
from etl.readers.inputs import SAMPLE
from etl.stages.shares import FEWEST_CHARS_PER_TASK
from jobs.cli import main
from tests.etl.builders import Site, article, xml_file
from tests.etl.servers import HOST, free_ports
from tests.etl.standalone import (
    JOBS,
    PATIENCE,
    SPARK,
    Standalone,
    can_hide,
    event_log_settings,
    kill_tree,
    logged_events,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="clusters run Linux")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Standalone(tmp_path_factory.mktemp("standalone")) as cluster:
        yield cluster.start()


@pytest.fixture(scope="module")
def archive(cluster, toy_models):
    """ETI and the bundle are copies. Python would be a download and the libraries a gigabyte: links."""
    path = cluster.driver_folder / "eti.tar.gz"
    options = ["--link", "--models", toy_models.path]
    subprocess.run([sys.executable, JOBS.parent / "deploy/pack.py", path, *options], check=True)
    return path


@pytest.fixture(scope="module")
def inputs(cluster):
    text = "VEGF induced angiogenesis in {} mice, because endostatin did not inhibit the expression of KDR. "
    for_two_tasks = range(1, 2 + FEWEST_CHARS_PER_TASK // (12 * len(text.format(1))))
    invented = [article(pmid, abstract=text.format(pmid) * 12) for pmid in for_two_tasks]
    return [SAMPLE, xml_file(cluster.driver_folder / "invented.xml.gz", *invented)]


@pytest.fixture(scope="module")
def local_rows(inputs, spark, tmp_path_factory):
    """What local Spark makes of the inputs, by table."""
    folder = tmp_path_factory.mktemp("local")
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["run", *map(str, inputs), "--out", str(folder)])
    tables = Site(folder, None).contents()
    for rows in tables.values():
        assert rows
        for row in rows:
            if "confidence" in row:
                row["confidence"] = pytest.approx(row["confidence"], abs=1e-4)
    return tables


@pytest.fixture
def tripwire():
    """A listening socket, and the settings that point tasks to it. A socket's path must be short."""
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        shutil.copy(Path(__file__).with_name("tripwire.py"), f"{folder}/sitecustomize.py")
        listener.bind(f"{folder}/socket")
        listener.listen()
        listener.settimeout(1)
        yield (
            listener,
            {"spark.executorEnv.PYTHONPATH": folder, "spark.executorEnv.TRIPWIRE": f"{folder}/socket"},
        )


@contextmanager
def held_task(listener, job, log):
    deadline, connection = time.monotonic() + PATIENCE, None
    while not connection:
        assert job.poll() is None and time.monotonic() < deadline, log.read_text()
        with suppress(TimeoutError):
            connection, _ = listener.accept()
    listener.close()
    with connection, connection.makefile() as lines:
        yield json.loads(lines.readline())


def test_without_the_archive_the_executors_cannot_import_eti_and_one_line_says_so(cluster, tmp_path):
    cluster.have_workers(2)
    venv.create(tmp_path / "bare", symlinks=True)
    settings = cluster.settings() | {"spark.pyspark.python": tmp_path / "bare/bin/python"}
    settings |= {"spark.cores.max": 1, "spark.task.maxFailures": 1}
    log = tmp_path / "log"
    with cluster.submit(settings, JOBS / "run.py", SAMPLE, "--out", tmp_path / "out", log=log) as job:
        assert job.wait(PATIENCE) == 1
    [message] = [line for line in log.read_text().splitlines() if line.startswith("eti: ")]
    assert message.startswith("eti: The executors' Python lacks ETI: No module named 'etl'. Pack ETI")


def test_workers_that_share_only_s3_with_the_driver_give_the_same_rows_though_one_is_killed(
    cluster, archive, tripwire, inputs, local_rows, s3, tmp_path
):
    cluster.have_workers(2)
    for worker in cluster.workers if can_hide() else ():
        seen = [Path(f"/proc/{worker.pid}/root{path}").exists() for path in (SPARK, archive, *inputs)]
        assert seen == [True, False, False, False]
    listener, to_tripwire = tripwire
    given = cluster.settings() | to_tripwire | event_log_settings(tmp_path / "events")
    given |= {"spark.pyspark.python": "./eti/bin/python", "spark.app.name": "mine", "spark.cores.max": "2"}
    aws = {name: value for name, value in os.environ.items() if name.startswith("AWS_")}
    # Only the driver knows where the server is.
    theirs = aws | {"AWS_ENDPOINT_URL": f"http://{HOST}:{free_ports(1)[0]}"}
    for_s3 = {f"spark.executorEnv.{name}": value for name, value in theirs.items()}
    warehouse, log = s3(), tmp_path / "log"
    arguments = ["--archives", f"{archive}#eti", JOBS / "run.py", *inputs, "--out", warehouse]

    with cluster.submit(given | for_s3, *arguments, log=log, environment=aws) as job:
        with held_task(listener, job, log) as task:
            python = psutil.Process(task["pid"])
            home = Path(python.cwd())
            assert cluster.listening() <= {"127.0.0.1", "::ffff:127.0.0.1"}
            [worker] = [worker for worker in cluster.workers if worker in python.parents()]
            kill_tree(worker)
        assert job.wait(PATIENCE) == 0, log.read_text()

    unpacked = home / "eti"
    assert unpacked.is_relative_to(cluster.workers_folder)
    assert all(Path(path).is_relative_to(unpacked) for path in task["modules"].values()), task
    assert all(Path(task["modules"][name]).resolve().is_relative_to(unpacked) for name in ("etl", "eti_core"))
    assert not [path for name in ("torch", "pyspark", "pytest") for path in unpacked.glob(f"lib/*/*/{name}")]
    check(Bundle.open(unpacked / "models"))
    assert task["threads"] == "1"

    events = tmp_path / "events"
    [parsing] = [
        start["Stage IDs"]
        for start in logged_events(events, "JobStart")
        if start["Properties"].get("spark.job.description", "").startswith("Parsing")
    ]
    attempts = {
        (end["Task End Reason"]["Reason"], end["Task Info"]["Index"], end["Task Info"]["Executor ID"])
        for end in logged_events(events, "TaskEnd")
        if end["Stage ID"] in parsing
    }
    [(reason, _, executor)] = [attempt for attempt in attempts if attempt[0] != "Success"]
    assert (reason, executor) == ("ExecutorLostFailure", home.name)
    survivor = {"0": "1", "1": "0"}[executor]
    assert attempts >= {("Success", 0, survivor), ("Success", 1, survivor)}
    del given["spark.executor.extraJavaOptions"]  # Spark itself adds to these.
    assert logged_events(events, "EnvironmentUpdate")[0]["Spark Properties"].items() >= given.items()

    assert Site(warehouse, None).contents() == local_rows

import os
import subprocess
import sys

from tests.etl.builders import Site, article, publish
from tests.etl.postgres import assert_equal
from tests.etl.servers import PASSWORD
from tests.etl.standalone import JOBS, QUICK_JAVA, SPARK, event_log_settings, logged_events


def test_a_night_under_spark_submit_into_s3_and_postgres(s3, dsn, feed, tmp_path, run_eti):
    publish(feed, "baseline/26n0001", article(1, abstract="VEGF induced angiogenesis."), article(200_001))
    warehouse = s3()
    given = {
        "spark.master": "local[1]",
        "spark.app.name": "mine",
        "spark.driver.host": "localhost",
        **event_log_settings(tmp_path / "events"),
    }
    command = [SPARK / "bin/spark-submit"]
    command += [part for key, value in given.items() for part in ("--conf", f"{key}={value}")]
    command += [JOBS / "nightly.py", "--source", feed, "--out", warehouse]
    command += ["--postgres", dsn.replace(f":{PASSWORD}", "")]
    settings = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1", "PGPASSWORD": PASSWORD}
    settings["SPARK_SUBMIT_OPTS"] = QUICK_JAVA
    done = subprocess.run(command, env=os.environ | settings, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

    status, out, _ = run_eti("sql", warehouse, "SELECT DISTINCT pmid FROM triggers", "--format", "csv")
    assert (status, out) == (0, "pmid\n1\n")
    assert_equal(dsn, Site(warehouse, None))
    [log] = (tmp_path / "events").glob("local-*")
    assert (
        logged_events(tmp_path / "events", "EnvironmentUpdate")[0]["Spark Properties"].items()
        >= given.items()
    )
    assert PASSWORD not in done.stdout + done.stderr + log.read_text()

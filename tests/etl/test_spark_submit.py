import json
import os
import subprocess
import sys
from pathlib import Path

import pyspark

from tests.etl.builders import Site, article, publish
from tests.etl.postgres import assert_equal
from tests.etl.servers import PASSWORD


def test_a_night_under_spark_submit_into_s3_and_postgres(s3, dsn, feed, tmp_path, run_eti):
    publish(feed, "baseline/26n0001", article(1, abstract="VEGF induced angiogenesis."), article(200_001))
    warehouse = s3()
    given = {
        "spark.master": "local[1]",
        "spark.app.name": "mine",
        "spark.driver.host": "localhost",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": tmp_path.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    command = [Path(pyspark.__file__).with_name("bin") / "spark-submit"]
    command += [part for key, value in given.items() for part in ("--conf", f"{key}={value}")]
    command += [Path(__file__).parents[2] / "jobs/nightly.py", "--source", feed, "--out", warehouse]
    command += ["--postgres", dsn.replace(f":{PASSWORD}", "")]
    settings = {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1", "PGPASSWORD": PASSWORD}
    done = subprocess.run(command, env=os.environ | settings, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

    status, out, _ = run_eti("sql", warehouse, "SELECT DISTINCT pmid FROM triggers", "--format", "csv")
    assert (status, out) == (0, "pmid\n1\n")
    assert_equal(dsn, Site(warehouse, None))
    [log] = tmp_path.glob("local-*")
    events = map(json.loads, log.read_text().splitlines())
    used = next(event["Spark Properties"] for event in events if "Spark Properties" in event)
    assert used.items() >= given.items()
    assert PASSWORD not in done.stdout + done.stderr + log.read_text()

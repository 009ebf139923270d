"""Starting Spark: on the cluster that spark-submit names, or else on this machine alone."""

import atexit
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile

from py4j.java_gateway import JavaGateway
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException, PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession

from eti_core.errors import EtiError
from etl.errors import java_cause, one_line

JAVA_VERSION = 17
LOOPBACK = "127.0.0.1"
LOCAL_SETTINGS = {
    "spark.driver.bindAddress": LOOPBACK,
    "spark.driver.host": LOOPBACK,
    "spark.ui.enabled": "false",
}


def spark_session() -> SparkSession:
    """The process's one session. It only fills in settings that nobody has given."""
    if session := SparkSession.getActiveSession():
        return session
    has_java = "PYSPARK_GATEWAY_PORT" in os.environ or SparkContext._gateway
    # Only once the JVM is attached does a SparkConf show what spark-submit was given.
    SparkContext._ensure_initialized(gateway=None if has_java else _launch_java())
    conf = SparkConf()
    if re.fullmatch(r"local(\[.*\])?", conf.get("spark.master", "local")):
        for key, value in LOCAL_SETTINGS.items():
            conf.setIfMissing(key, value)
    try:
        session = SparkSession.builder.config(conf=conf).getOrCreate()
    except (Py4JError, PySparkException) as error:
        raise EtiError(f"Spark did not start: {java_cause(str(error))}") from error
    atexit.register(session.stop)
    return session


def check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which(Path(home, "bin", "java") if home else "java")
    answer = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    version = re.search(r'version "(?:1\.)?(\d+)', answer)
    if version and int(version[1]) >= JAVA_VERSION:
        return
    found = f"Java {version[1]}" if version else "none"
    install = (
        "brew install --cask temurin@17" if sys.platform == "darwin" else "apt install default-jre-headless"
    )
    place = f"JAVA_HOME ({home})" if home else "PATH"
    raise EtiError(
        f"Spark needs Java {JAVA_VERSION} or later, and {place} has {found}. Install it: {install}"
    )


def _launch_java() -> JavaGateway:
    """Start a JVM whose log stays out of the user's sight. Under spark-submit, it is there as usual."""
    check_java()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # The work is done in Python, so the JVM's optimising compiler would only take cores away from it.
    os.environ.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1")
    if not os.environ.keys() & {"PYSPARK_SUBMIT_ARGS", "SPARK_CONF_DIR", "SPARK_HOME"}:
        # Nothing can have named a cluster, and Spark fails where the host's name does not resolve.
        os.environ.setdefault("SPARK_LOCAL_IP", LOOPBACK)
    with TemporaryFile("w+", errors="replace") as log:
        try:
            return launch_gateway(popen_kwargs={"stdout": log, "stderr": log})
        except PySparkRuntimeError as error:
            log.seek(0)
            raise EtiError(f"Spark did not start: {one_line(log.read(500))}") from error

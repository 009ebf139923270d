"""Starting Spark: on the cluster that spark-submit names, or else on this machine alone."""

import atexit
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from py4j.java_gateway import JavaGateway
from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException, PySparkRuntimeError
from pyspark.java_gateway import launch_gateway
from pyspark.sql import SparkSession, is_remote

from eti_core.errors import EtiError
from etl.errors import java_cause, one_line
from etl.spark import jvm, workers
from etl.spark.executors import check_executors
from etl.spark.master import DEFAULT_MASTER, TASK_ATTEMPTS, is_local, local_master, was_chosen

JAVA_VERSION = 17
LOOPBACK = "127.0.0.1"
LOCAL_SETTINGS = {
    "spark.driver.host": LOOPBACK,
    "spark.ui.enabled": "false",
}
NO_CONTEXT = (
    "ETI cannot run on Spark Connect or serverless Databricks, whose sessions have no sparkContext. Use "
    "spark-submit on a classic cluster, without SPARK_REMOTE, --remote or spark.api.mode=connect."
)


@jvm.jvm_errors()
def spark_context(settings: Mapping[str, str] | None = None) -> SparkContext:
    """The process's one context. Apart from `settings`, it only fills in local ones that nobody gave."""
    if is_remote() or "SPARK_REMOTE" in os.environ:
        raise EtiError(NO_CONTEXT)
    if session := SparkSession.getActiveSession():
        context = _context(session)
    else:
        context = _start(_given_settings().setAll(list((settings or {}).items())))
    workers.set_environment(context)
    if not is_local(context.master):
        check_executors(context)
    return context


@jvm.jvm_errors()
def spark_session(settings: Mapping[str, str] | None = None) -> SparkSession:
    """For DataFrames. Spark SQL takes longer to start than the rest of Spark, so the stages do without."""
    spark_context(settings)
    return SparkSession.builder.getOrCreate()


@jvm.jvm_errors()
def start_in_cluster_mode() -> None:
    """YARN fails a driver of its own that has no context after 100 seconds, or that ends without one."""
    if _is_submitted() and (conf := _given_settings()).get("spark.submit.deployMode") == "cluster":
        _start(conf)


def task_slots(context: SparkContext) -> int:
    """How many tasks can run at once."""
    return slots_for(dict(context.getConf().getAll()), context.defaultParallelism)


def slots_for(settings: Mapping[str, str], parallelism: int) -> int:
    """Spark's `parallelism` counts the cores that have registered so far. Add those that are on their way.

    Dynamic allocation's maximum does not count: it is often a site's limit, in the thousands.
    """

    def number(name: str, default: int = 0) -> int:
        return int(settings.get(f"spark.{name}", default))

    if "spark.default.parallelism" in settings:
        return parallelism
    cores = number("executor.cores", 1)
    if is_local(settings["spark.master"]):
        asked = 0
    elif settings.get("spark.dynamicAllocation.enabled", "").lower() == "true":
        starts = "executor.instances", "dynamicAllocation.initialExecutors", "dynamicAllocation.minExecutors"
        asked = max(map(number, starts)) * cores
    else:
        asked = number("cores.max") or number("executor.instances") * cores
    return max(int(max(asked, parallelism) / float(settings.get("spark.task.cpus", 1))), 1)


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


def _context(session: SparkSession) -> SparkContext:
    try:
        return session.sparkContext
    except (AttributeError, PySparkException) as error:
        raise EtiError(NO_CONTEXT) from error


def _is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def _given_settings() -> SparkConf:
    jvm.quieten_py4j()
    # Only once the JVM is attached does a SparkConf show what spark-submit was given.
    has_java = _is_submitted() or SparkContext._gateway
    SparkContext._ensure_initialized(gateway=None if has_java else _launch_java())
    return SparkConf()


def _java_command() -> str:
    assert SparkContext._jvm
    return SparkContext._jvm.System.getProperty("sun.java.command") or ""


def _start(conf: SparkConf) -> SparkContext:
    api_mode = conf.get("spark.api.mode", os.environ.get("SPARK_API_MODE", ""))
    if conf.contains("spark.remote") or api_mode.lower() == "connect":
        raise EtiError(NO_CONTEXT)
    if running := SparkContext._active_spark_context:
        return running
    if not was_chosen(conf.get("spark.master", DEFAULT_MASTER), _java_command()):
        conf.setMaster(local_master("*", conf.get("spark.task.maxFailures", str(TASK_ATTEMPTS))))
    if is_local(conf.get("spark.master")):
        # The driver listens on the host that it announces, unless it is told otherwise.
        conf.setIfMissing("spark.driver.bindAddress", conf.get("spark.driver.host", LOOPBACK))
        for key, value in LOCAL_SETTINGS.items():
            conf.setIfMissing(key, value)
    try:
        context = SparkContext(conf=conf)
    except (Py4JError, PySparkException) as error:
        raise EtiError(f"Spark did not start: {java_cause(str(error))}") from error
    jvm.quieten_accumulators(context)
    atexit.register(jvm.stop, context)
    return context


def _launch_java() -> JavaGateway:
    """Start a JVM whose log stays out of the user's sight. Under spark-submit, it is there as usual."""
    check_java()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # The work is done in Python, so the JVM's optimising compiler and collector threads only take cores.
    os.environ.setdefault("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    if not os.environ.keys() & {"PYSPARK_SUBMIT_ARGS", "SPARK_CONF_DIR", "SPARK_HOME"}:
        # Nothing can have named a cluster, and Spark fails where the host's name does not resolve.
        os.environ.setdefault("SPARK_LOCAL_IP", LOOPBACK)
    with TemporaryFile("w+", errors="replace") as log:
        try:
            return launch_gateway(popen_kwargs={"stdout": log, "stderr": log})
        except PySparkRuntimeError as error:
            log.seek(0)
            raise EtiError(f"Spark did not start: {one_line(log.read(500))}") from error

"""Checking that a cluster's executors can run this job, before they are given any of it."""

import hashlib
import re
from functools import cache
from pathlib import Path

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.errors import PySparkException

import eti_core
import etl
from eti_core.errors import EtiError

REMEDY = "Pack ETI with deploy/pack.py, and submit with --archives as docs/clusters.md shows."


def code_digest(_: object = None) -> str:
    """Tasks name their functions rather than carry them, so both sides must have the same source."""
    digest = hashlib.sha256()
    for package in (eti_core, etl):
        for path in sorted(Path(package.__path__[0]).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


@cache
def check_executors(context: SparkContext) -> None:
    """Ask one of them, which also waits until there is one."""
    from etl.cluster import job_errors

    context.setJobDescription("Checking the executors")
    with job_errors():
        try:
            [theirs] = context.parallelize([0], 1).map(code_digest).collect()
        except (Py4JError, PySparkException) as error:
            if "Cannot run program" in str(error):
                raise EtiError(f"The executors have no Python at {context.pythonExec}. {REMEDY}") from error
            if found := re.search(r"ModuleNotFoundError: (.*)", str(error)):
                raise EtiError(f"The executors' Python lacks ETI: {found[1]}. {REMEDY}") from error
            raise
    if theirs != code_digest():
        raise EtiError(f"The executors have another version of ETI than the driver. {REMEDY}")

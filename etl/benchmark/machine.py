"""Spark on some cores of this machine, and no others."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from eti_core.errors import EtiError
from etl.cluster import SparkCluster


@contextmanager
def local_cluster(cores: int | None) -> Iterator[SparkCluster]:
    """Spark is stopped afterwards, so that no task of an interrupted run goes on writing."""
    if "PYSPARK_GATEWAY_PORT" in os.environ:
        raise EtiError(
            "The benchmark measures the processes of one machine, and starts its own Spark. Run "
            "`eti benchmark` on a machine of the cluster, without spark-submit."
        )
    can_pin = hasattr(os, "sched_setaffinity")
    allowed = sorted(os.sched_getaffinity(0) if can_pin else range(os.cpu_count() or 1))
    if cores and cores > len(allowed):
        raise EtiError(f"--cores is {cores}, and this machine has {len(allowed)}.")
    with ExitStack() as stack:
        if cores and can_pin:  # Otherwise the driver and the JVM would work for free on the other cores.
            os.sched_setaffinity(0, allowed[:cores])
            stack.callback(os.sched_setaffinity, 0, allowed)
        cluster = SparkCluster(f"local[{cores or '*'}]")
        stack.callback(cluster.stop)
        yield cluster

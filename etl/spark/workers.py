"""How the Python workers take and keep their memory."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark import SparkContext

ENVIRONMENT = {
    # Otherwise glibc hands each large array back to the kernel, and the next batch pays for its pages again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    # With one heap, what Arrow has freed serves NumPy too, so their peaks do not add up.
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}


def set_environment(context: "SparkContext") -> None:
    """It travels with each job, so it reaches a cluster's workers too. `spark.executorEnv` comes first."""
    context.environment = ENVIRONMENT | context.environment

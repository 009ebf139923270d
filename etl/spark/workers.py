"""How the Python workers take and keep their memory."""

import gc
from itertools import count
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyspark import SparkContext

ENVIRONMENT = {
    # Otherwise glibc hands each large array back to the kernel, and the next batch pays for its pages again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    # Look-ups jump about in large tables, which is quicker if the heap has huge pages.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    "MALLOC_TOP_PAD_": str(16 << 20),
    # With one heap, what Arrow has freed serves NumPy too, so their peaks do not add up.
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
}
TASKS_PER_FULL_COLLECTION = 50

_finished = count(1)


def set_environment(context: "SparkContext") -> None:
    """It travels with each job, so it reaches a cluster's workers too. `spark.executorEnv` comes first."""
    context.environment = ENVIRONMENT | context.environment


def collect_new_garbage() -> None:
    """Spark collects after each task, and would go through all the models' caches each time.

    So what has survived is frozen. Some of that becomes garbage later, and is found by the next thaw.
    """
    if next(_finished) % TASKS_PER_FULL_COLLECTION == 0:
        gc.unfreeze()
    gc.collect()
    gc.freeze()

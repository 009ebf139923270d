"""`eti run` on the built-in sample beside the least that Spark jobs can do, and `eti --help`."""

import sys
from tempfile import TemporaryDirectory

from commands import ETI, timed

# Spark starts as it does for ETI, so the comparison gains nothing from ETI's settings.
TRIVIAL = {
    "a trivial DataFrame write": """
import sys
from etl.spark.session import spark_session
numbers = spark_session().range(2, numPartitions=2)
numbers.mapInArrow(lambda batches: batches, "id long").write.parquet(sys.argv[1])
""",
    "a trivial RDD job, without Spark SQL": """
from etl.spark.session import spark_context
spark_context().parallelize([0, 1], 2).map(abs).collect()
""",
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        trivial = {
            name: timed(sys.executable, "-c", job, f"{folder}/trivial").seconds
            for name, job in TRIVIAL.items()
        }
        sample = timed(*ETI, "run", "--out", f"{folder}/sample").seconds
    slowest_help = max(timed(*ETI, "--help").seconds for _ in range(3))
    print(f"eti run on the sample: {sample:.1f} s")
    for name, seconds in trivial.items():
        print(
            f"Starting Spark and {name}: {seconds:.1f} s. The sample takes {sample / seconds:.2f} times that."
        )
    print(f"eti --help, the slowest of three: {slowest_help:.2f} s")

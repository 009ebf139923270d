"""`eti benchmark` on one core and on two.

python benchmarks/two_cores.py INPUT... [--stock NAME_OR_FOLDER]
"""

import subprocess
import sys

from commands import ETI

from etl.benchmark.figures import Figures
from jobs.cli.benchmark import report


def benchmark(*arguments: str) -> Figures:
    figures = Figures.model_validate_json(subprocess.check_output([*ETI, "benchmark", "--json", *arguments]))
    print(*report(figures), "", sep="\n", flush=True)
    return figures


if __name__ == "__main__":
    two = benchmark(*sys.argv[1:], "--cores", "2")
    one = benchmark(*sys.argv[1:], "--cores", "1", "--stock", "none")
    for stage in one.stages:
        print(
            f"{stage}: two cores give {one.stages[stage].seconds / two.stages[stage].seconds:.2f} times one"
        )
    print(f"end to end: two cores give {one.end_to_end.seconds / two.end_to_end.seconds:.2f} times one")

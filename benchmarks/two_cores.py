"""`eti benchmark` on two cores and on one, in turns, so that a change in the machine's speed meets both.

Two cores would at best give twice the speed of one. What two stock pipelines side by side fall short of that
is the processor's doing, and the rest is ETI's. Each figure is the median of the rounds, with the least and
the greatest.
"""

import subprocess
from collections.abc import Iterable
from statistics import median

import typer

from commands import ETI
from etl.benchmark.figures import Figures, Speed, Stock


def benchmark(inputs: list[str], cores: int, stock: str) -> Figures:
    command = [*ETI, "benchmark", *inputs, "--json", "--cores", str(cores), "--stock", stock]
    return Figures.model_validate_json(subprocess.check_output(command))


def speeds(figures: Figures) -> dict[str, Speed]:
    return {**figures.stages, "end to end": figures.end_to_end}


def spread(values: Iterable[float], decimals: int = 1) -> str:
    ordered = sorted(values)
    return f"{median(ordered):,.{decimals}f} ({ordered[0]:,.{decimals}f}–{ordered[-1]:,.{decimals}f})"


def gain(one: Speed | Stock, two: Speed | Stock) -> float:
    return 2 * two.abstracts_per_core_second / one.abstracts_per_core_second


def print_shortfall(pairs: list[tuple[Figures, Figures]]) -> None:
    gains = [
        (gain(a.stock, b.stock), gain(a.end_to_end, b.end_to_end)) for a, b in pairs if a.stock and b.stock
    ]
    if gains:
        print("\nTwo stock pipelines over one:", spread((stock for stock, _ in gains), 2))
        print("Shortfall from 2, the processor's:", spread((2 - stock for stock, _ in gains), 2))
        print("Shortfall from 2, ETI's:", spread((stock - ours for stock, ours in gains), 2))


def main(inputs: list[str], stock: str = "en_core_web_sm", rounds: int = 3) -> None:
    pairs = [(benchmark(inputs, 1, stock), benchmark(inputs, 2, stock)) for _ in range(rounds)]

    print("| Stage | Seconds on one core | On two | Two cores over one |\n|---|--:|--:|--:|")
    for stage in speeds(pairs[0][0]):
        seconds = [(speeds(one)[stage].seconds, speeds(two)[stage].seconds) for one, two in pairs]
        times = " | ".join(map(spread, zip(*seconds, strict=True)))
        print(f"| {stage} | {times} | {spread((one / two for one, two in seconds), 2)} |")

    print_shortfall(pairs)

    for runs in zip(*pairs, strict=True):
        print(f"\nCores: {runs[0].cores}. {runs[0].input}")
        print("Abstracts per core-second:", spread(run.end_to_end.abstracts_per_core_second for run in runs))
        print("CPU seconds:", spread(run.end_to_end.cpu_seconds for run in runs))
        busy = (100 * run.end_to_end.cpu_seconds / (run.end_to_end.seconds * run.cores) for run in runs)
        print("Cores busy, %:", spread(busy))
        if baselines := [run.stock for run in runs if run.stock]:
            print("Stock spaCy's rate:", spread(baseline.abstracts_per_cpu_second for baseline in baselines))
            print("Times stock spaCy's:", spread((baseline.speedup for baseline in baselines), 2))
        print("Largest worker, MB:", spread((run.peak_memory_mb.largest_worker for run in runs), 0))
        print("Projected core-hours:", spread((run.projection.core_hours for run in runs), 0))
        print("Projected GB:", spread((run.projection.gigabytes for run in runs), 0))


if __name__ == "__main__":
    typer.run(main)

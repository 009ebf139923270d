"""The report's two plots."""

from pathlib import Path

from matplotlib.ticker import ScalarFormatter

from eti_core.reproduction.plots import NEUTRAL, OURS, PUBLISHED, plot
from eti_core.reproduction.triggers.results import Json

GAINS, BY_SIZE = "triggers-gains.png", "triggers-gain-by-size.png"
OURS_LABEL = "Ours, with its 95% interval"


def plot_gains(results: Json, path: Path) -> None:
    rows, systems = results["comparisons"], results["systems"]
    places = range(len(rows))
    with plot(path, width=7.5, height=1.4 + 0.27 * len(rows)) as axes:
        axes.axvline(0, color=NEUTRAL, linewidth=0.8)
        low, high = ([row["word"][end] for row in rows] for end in ("low", "high"))
        axes.hlines(places, low, high, color=OURS)
        axes.plot([row["word"]["value"] for row in rows], places, "o", color=OURS, label=OURS_LABEL)
        axes.plot([row["published"]["f"] for row in rows], places, "x", color=PUBLISHED, label="Paper")
        labels = [f"{systems[row['system']]['title']} − {systems[row['against']]['title']}" for row in rows]
        axes.set_yticks(places, labels, fontsize=9)
        axes.invert_yaxis()
        axes.set_xlabel("Difference in word F")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def plot_gain_by_size(results: Json, path: Path) -> None:
    """Figure 2. The paper's gains stand at our counts of training triggers."""
    rows = [row for row in results["by_type"].values() if row["train"] and row["test"]]
    sizes, gains = [row["train"] for row in rows], [row["gain"] for row in rows]
    with plot(path, width=7.5) as axes:
        axes.axhline(0, color=NEUTRAL, linewidth=0.8)
        low, high = ([gain["word"][end] for gain in gains] for end in ("low", "high"))
        axes.vlines(sizes, low, high, color=OURS, alpha=0.45)
        axes.plot(sizes, [gain["word"]["value"] for gain in gains], "o", color=OURS, label=OURS_LABEL)
        axes.plot(sizes, [gain["published"]["f"] for gain in gains], "x", color=PUBLISHED, label="Paper")
        axes.set_xscale("log")
        axes.set_yscale("symlog", linthresh=10)
        axes.set_yticks([-100, -30, -10, -5, 0, 5, 10, 30, 100])
        axes.set_ylim(-130, 130)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(ScalarFormatter())
        axes.set_xlabel("Training triggers of the type")
        axes.set_ylabel("MKL − baseline, word F (logarithmic beyond ±10)")
        axes.legend(frameon=False)

"""The report's plots."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from eti_core.reproduction.connectives import published
from eti_core.reproduction.connectives.analysis import Json
from eti_core.reproduction.connectives.systems import HYBRID, SHIPPED
from eti_core.reproduction.plots import NEUTRAL, OURS, PUBLISHED, plot


def draw_figures(results: Json, out: Path) -> None:
    # matplotlib would read the text between two dollar signs as a formula.
    source = results["source"]["name"].replace("$", r"\$")
    with plot(out / "connectives-systems.png", height=5.5) as axes:
        _systems(axes, results["systems"], source)
    with plot(out / "connectives-ambiguity.png") as axes:
        _ambiguity(axes, results["forms"]["uses"])
    with plot(out / "connectives-frequency.png") as axes:
        _frequency(axes, results["by_frequency"], source)


def _systems(axes: Axes, systems: Json, source: str) -> None:
    names = [*published.SCORES, SHIPPED]
    rows = np.arange(len(names))
    ours = np.array([[systems[name]["connective"][key] for key in ("f1", "f1_sd")] for name in names])
    theirs = np.array(list(published.SCORES.values()))
    here, there = f"Here, with {source} as the source", "Published, with PDTB"
    axes.errorbar(ours[:, 0], rows - 0.15, xerr=ours[:, 1], fmt="o", ms=4, color=OURS, label=here)
    axes.errorbar(
        theirs[:, 0], rows[:-1] + 0.15, xerr=theirs[:, 1], fmt="s", ms=4, color=PUBLISHED, label=there
    )
    axes.set_yticks(rows, names)
    axes.invert_yaxis()
    axes.set_xlabel("Token F1: mean and deviation of the folds")
    axes.grid(axis="x", alpha=0.3)
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)


def _ambiguity(axes: Axes, uses: Json) -> None:
    as_connective, otherwise = np.array(list(uses.values())).T
    in_all = as_connective + otherwise
    axes.plot(
        [1, as_connective.max()], [1, as_connective.max()], color=NEUTRAL, lw=1, label="Always a connective"
    )
    axes.scatter(in_all, as_connective, s=14, color=OURS, alpha=0.6, label="A form")
    for form, *place in zip(uses, in_all, as_connective, strict=True):
        if form in published.LIKELIHOODS:
            side, shift = ("right", (-6, 2)) if place[0] == place[1] else ("left", (5, -3))
            axes.annotate(form, tuple(place), shift, textcoords="offset points", ha=side)
    axes.margins(x=0.1)
    axes.set(xscale="log", yscale="log", xlabel="Occurrences", ylabel="Occurrences as a connective")
    axes.legend(loc="upper left", frameon=False)


def _frequency(axes: Axes, bands: list[Json], source: str) -> None:
    places = np.arange(len(bands))
    for shift, name, colour in ((-0.2, HYBRID, NEUTRAL), (0.2, SHIPPED, OURS)):
        label = f"{name}, with {source} as the source" if name == HYBRID else name
        bars = axes.bar(places + shift, [band["f1"][name] for band in bands], 0.4, color=colour, label=label)
        axes.bar_label(bars, fmt="%.2f", fontsize=8)
    ranges = ("–".join(map(str, sorted({band["fewest_uses"], band["most_uses"]}))) for band in bands)
    axes.set_xticks(places, [f"{uses}\n{b['forms']} forms" for uses, b in zip(ranges, bands, strict=True)])
    axes.set(xlabel="Occurrences as a connective", ylabel="Token F1", ylim=(0, 1.1))
    axes.legend(loc="upper left", ncols=2, frameon=False)

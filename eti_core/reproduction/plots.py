"""Small plots, drawn with no display and none of pyplot's global state."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# From Okabe and Ito's palette, which colour-blind readers can tell apart.
OURS, PUBLISHED, NEUTRAL = "#0072b2", "#d55e00", "#777777"


@contextmanager
def plot(path: Path, width: float = 7, height: float = 4) -> Iterator[Axes]:
    """Axes to draw on, saved as a PNG on leaving. Sizes are in inches."""
    figure = Figure((width, height), layout="constrained")
    axes = figure.add_subplot()
    axes.spines[["top", "right"]].set_visible(False)
    yield axes
    # With no library version in the file, equal plots have equal bytes.
    figure.savefig(path, format="png", dpi=110, metadata={"Software": None})

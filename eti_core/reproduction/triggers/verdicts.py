"""What the figures say of the paper's claims, in words."""

from collections.abc import Mapping

SIGNIFICANCE = 0.05


def gain_verdict(interval: Mapping[str, float], published: float) -> str:
    """Of a gain that the paper reports, from our interval for it."""
    low, high = interval["low"], interval["high"]
    if high < 0:
        return "Reversed"
    if low > 0:
        size = ", but smaller" if high < published else ", and larger" if low > published else ""
        return f"Appears{size}"
    if high < published:
        return "Does not appear"
    return "Does not appear, but is not ruled out"


def size_verdict(correlation: Mapping[str, float] | None) -> str:
    """Of the claim that types with fewer training examples gain more."""
    if correlation is None:
        return "cannot be tested here"
    if correlation["p"] >= SIGNIFICANCE:
        return "does not appear"
    return "appears" if correlation["rho"] < 0 else "is reversed"

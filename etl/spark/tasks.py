"""What a stage asks of a cluster, and how it shares out its work."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")

CITATIONS_PER_REWRITE = 100_000
SHORT_REWRITE = 5000
"""About a second's work. To halve it would cost more than the wait for the slowest core."""
TASKS_PER_CORE = 8


class Cluster(Protocol):
    """Runs tasks. The stages know no more of Spark than this."""

    @property
    def cores(self) -> int: ...

    def run(self, label: str, function: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
        """Call `function` on each task, perhaps more than once, and return one result for each, in order."""


def pack(weights: Mapping[int, int], limit: int) -> list[list[int]]:
    """Cut the blocks, in order, into groups that weigh no more than `limit`, unless one block does."""
    groups: list[list[int]] = []
    room = 0
    for block, weight in sorted(weights.items()):
        if not groups or weight > room:
            groups.append([])
            room = limit
        groups[-1].append(block)
        room -= weight
    return groups


def share_blocks(citations: Mapping[int, int], cores: int) -> list[list[int]]:
    """Group the blocks to be rewritten: a task for each large one, while small ones share."""
    share = ceil(sum(citations.values()) / cores)
    return pack(citations, min(CITATIONS_PER_REWRITE, share if share <= SHORT_REWRITE else ceil(share / 2)))


def deal(items: Sequence[T], cores: int) -> list[Sequence[T]]:
    """Share out items whose cost is unknown, as cards are dealt."""
    count = min(len(items), TASKS_PER_CORE * cores)
    return [items[number::count] for number in range(count)]

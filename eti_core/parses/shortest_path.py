"""The way through the dependency tree from each token to its nearest entity."""

import numpy as np

from eti_core.learning.arrays import Indices, Mask

MAX_LENGTH = 6


def toward_nearest(heads: Indices, is_goal: Mask) -> tuple[Indices, Indices]:
    """Each token's next token on its shortest path to a goal, and the length of that path.

    The search spreads from all goals at once. Both are -1 where no goal is within `MAX_LENGTH`.
    Of equal paths, one through a dependent wins over one through the head, and then the leftmost.
    """
    following = np.full(len(heads), -1)
    lengths = np.append(np.where(is_goal, 0, -1), 0)  # The last cell is for the roots' head.
    reached, waiting = np.flatnonzero(is_goal), np.flatnonzero(~is_goal & (heads >= 0))
    for length in range(1, MAX_LENGTH + 1):
        below = reached[lengths[heads[reached]] < 0]
        above, first = np.unique(heads[below], return_index=True)
        following[above], lengths[above] = below[first], length
        waiting = waiting[lengths[waiting] < 0]
        beneath = waiting[lengths[heads[waiting]] == length - 1]
        following[beneath], lengths[beneath] = heads[beneath], length
        reached = np.sort(np.append(above, beneath), kind="stable")
    return following, lengths[:-1]

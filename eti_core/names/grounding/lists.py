"""The names in a list that shares its first or last words: `IL-4 and -13`, `breast and ovarian cancer`."""

import re
from collections.abc import Callable
from itertools import product

MAX_ITEMS = 8
MAX_SHARED = 5
SHORTEST_ITEM = 3
_BETWEEN = re.compile(r",? (?:and/or|and|or|plus) |, |(?<=\d),(?=\d+$)| ?/ ?")
_PIECE = re.compile(r"\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")
_WORD = re.compile(r"[^\s-]+")


def may_be_list(name: str) -> bool:
    return not name.isalnum() and bool(_BETWEEN.search(name))


def items_of(name: str, symbols: bool, is_known: Callable[[str], bool]) -> list[str]:
    """The reading with the most known names, or nothing if `name` is no list.

    With `symbols`, what is shared may end inside a word, as in `ERK1/2`.
    """
    parts = [part.strip(" -") for part in _BETWEEN.split(name)]
    if not 1 < len(parts) <= MAX_ITEMS or not all(parts):
        return []
    first, *middle, last = parts
    pieces = _PIECE if symbols else _WORD
    heads = ["", *(first[: piece.start()] for piece in list(pieces.finditer(first))[1:][-MAX_SHARED:])]
    tails = [*(last[piece.end() :] for piece in list(_WORD.finditer(last))[:-1][-MAX_SHARED:]), ""]
    # Among readings that are known equally well the first wins, and a lone last word needs a head.
    if len(tails) == 1 or symbols:
        heads.reverse()
    readings = (
        [_joined("", first, tail), *(_joined(head, part, tail) for part in middle), _joined(head, last, "")]
        for tail, head in product(tails, heads)
    )
    whole = [reading for reading in readings if min(map(len, reading)) >= SHORTEST_ITEM]
    return max(whole, key=lambda reading: sum(map(is_known, reading)), default=[])


def _joined(head: str, part: str, tail: str) -> str:
    return head + part.removeprefix(head).removesuffix(tail) + tail

"""Arrow's strings, read one at a time, which its own scalars take several times as long for."""

from bisect import bisect_left
from functools import cached_property

import pyarrow as pa

_PAGE = 16
"""One in so many strings is kept as a Python string, to shorten the search among the rest."""


class TextColumn:
    def __init__(self, strings: pa.StringArray) -> None:
        _, offsets, data = strings.buffers()
        self._rows, self._data = len(strings), bytes(data or b"")
        self._offsets = memoryview(offsets).cast("i")[strings.offset :]

    def __len__(self) -> int:
        return self._rows

    def __getitem__(self, row: int) -> str:
        return self._data[self._offsets[row] : self._offsets[row + 1]].decode()

    def find(self, text: str) -> int | None:
        """Its row, if they are sorted."""
        page = bisect_left(self._page_ends, text) * _PAGE
        row = bisect_left(self, text, page, min(page + _PAGE - 1, self._rows))
        return row if row < self._rows and self[row] == text else None

    @cached_property
    def _page_ends(self) -> tuple[str, ...]:
        return tuple(self[row] for row in range(_PAGE - 1, self._rows, _PAGE))


class ListColumn:
    """The lists' strings lie end to end in `values`. Row `i` has those from `bounds[i]`."""

    def __init__(self, lists: pa.ListArray) -> None:
        self.values, self.bounds = TextColumn(lists.values), lists.offsets.to_numpy().data

    def __getitem__(self, row: int) -> tuple[str, ...]:
        return tuple(map(self.values.__getitem__, range(self.bounds[row], self.bounds[row + 1])))

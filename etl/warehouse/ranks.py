"""Which of two inputs is the newer.

A rank reads in decimal as year, file number and arrival: 26 01335 000000000 is pubmed26n1335. Any
other input takes the highest rank so far plus one, so it overrides all that came before it, and
NLM's next file overrides it in turn.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

ARRIVALS = 10**9
YEAR = 10**5 * ARRIVALS


class NlmFile(NamedTuple):
    """A file's place in NLM's feed."""

    year: int
    """In two digits, as in its name."""
    number: int

    @classmethod
    def named(cls, name: str) -> "NlmFile | None":
        match = re.fullmatch(r"(?:pubmed|medline)(\d\d)n(\d{4,5})\.xml(?:\.gz)?", name)
        return cls(int(match[1]), int(match[2])) if match else None

    @property
    def name(self) -> str:
        return f"pubmed{self.year:02d}n{self.number:04d}.xml.gz"

    @property
    def rank(self) -> int:
        return self.year * YEAR + self.number * ARRIVALS


def rank_of(name: str, earlier: Iterable[int]) -> int:
    """The rank of an input that arrives after those with the `earlier` ranks."""
    nlm_file = NlmFile.named(name)
    return nlm_file.rank if nlm_file else max(earlier, default=0) + 1

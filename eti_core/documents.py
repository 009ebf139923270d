"""Text on its way to the parser."""

from dataclasses import dataclass
from typing import NamedTuple


class Section(NamedTuple):
    """A stretch of a document, such as its title or one part of a structured abstract.

    A warehouse's ledger hashes these fields, in this order.
    """

    start_char: int
    end_char: int
    label: str | None = None
    category: str | None = None


@dataclass(frozen=True)
class Document:
    """A text, and the number that its rows will carry as `pmid`.

    No sentence crosses a line break or the edge of a section. Sections come in order and do not
    overlap; they need not cover the text.
    """

    pmid: int
    text: str
    sections: tuple[Section, ...] = ()

"""The distinct names of a text, each of which gets one identifier."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from eti_core.documents import Mention
from eti_core.names.grounding.lists import items_of, may_be_list
from eti_core.names.grounding.lookup import Lookup
from eti_core.vocabulary.keys import key

LONGEST_NAME = 150
_TOKEN = re.compile(r"[^\W_]+")
_GENUS = re.compile(r"([A-Z][a-z]+) [a-z]")
_INITIAL = re.compile(r"([A-Z][a-z]?)\. ?([a-z]+.*)")


class Tagged(NamedTuple):
    text: str
    mentions: Sequence[Mention]
    long_forms: Mapping[str, str]


class Name(NamedTuple):
    """A long form and its short form are one name."""

    type: str
    full: str
    short: str = ""


class Reading(NamedTuple):
    name: Name
    items: tuple[Name, ...]
    """If it may be a list."""


def read_names(tagged: Tagged, lookup: Lookup) -> list[Reading | None]:
    """One for each mention, unless it is a variant or too long for a name."""
    written = [(m.type, " ".join(tagged.text[m.start : m.end].split())) for m in tagged.mentions]
    reader = _Reader(tagged, written, lookup)
    readings = {
        (type, text): reader.read(type, text)
        for type, text in dict.fromkeys(written)
        if type != "Variant" and len(text) <= LONGEST_NAME and key(text)
    }
    return list(map(readings.get, written))


def names_in(readings: Iterable[Reading | None]) -> list[Name]:
    return list(dict.fromkeys(name for r in readings if r for name in (r.name, *r.items)))


class _Reader:
    def __init__(self, tagged: Tagged, written: Sequence[tuple[str, str]], lookup: Lookup) -> None:
        self._lookup = lookup
        defined = {short: long for short, long in tagged.long_forms.items() if len(long) <= LONGEST_NAME}
        self._long = {short.removesuffix("s"): long for short, long in defined.items()} | defined
        self._short_by_key = {key(short): short for short in self._long if len(short) > 2}
        self._short_by_long = {key(long): short for short, long in defined.items()}
        genera = (found[1] for type, text in written if type == "Species" and (found := _GENUS.match(text)))
        self._genera = {genus[:letters]: genus for genus in genera for letters in (1, 2)}
        self._first: dict[tuple[str, str], Name] = {}

    def read(self, type: str, text: str) -> Reading:
        name = self._name(type, text)
        if type not in ("Gene", "Disease", "Chemical") or not any(map(may_be_list, (name.full, name.short))):
            return Reading(name, ())
        # `extracellular signal-regulated kinase 1/2 (ERK1/2)` is a list in either form.
        is_known = partial(self._lookup.is_known, type=type)
        lists = (items_of(form, type == "Gene", is_known) for form in (name.full, name.short))
        items = max(lists, key=lambda items: sum(map(is_known, items)))
        return Reading(name, tuple(self._name(type, item) for item in items))

    def _name(self, type: str, text: str) -> Name:
        if type == "Gene" and text not in self._long and key(text) not in self._short_by_long:
            text = self._lookup.bare(text)
        forms = (text, text.removesuffix("s"), self._short_by_key.get(key(text), ""))
        short = next(filter(self._long.__contains__, forms), None)
        full = self._long[short] if short else text
        short, full = short or self._short_by_long.get(key(text), ""), self._spelled_out(type, full)
        type = self._lookup.usual_type(full, type)
        # Capitals tell short names apart, such as `Co` and `CO`, and a slash tells `IL-1/2` from `IL-12`.
        plain = full if len(full) < 4 or "/" in full else key(full)
        return self._first.setdefault((type, plain), Name(type, full, short))

    def _spelled_out(self, type: str, text: str) -> str:
        """With the long form for a short one in it, as in `sporadic AD`, and the genus for its initial."""
        if type == "Species" and (short := _INITIAL.fullmatch(text)) and short[1] in self._genera:
            full = f"{self._genera[short[1]]} {short[2]}"
            return full if self._lookup.all_senses(full) else text
        if "(" in text or self._lookup.all_senses(text):
            return text
        return _TOKEN.sub(lambda token: self._long.get(token[0], token[0]), text)[:LONGEST_NAME]

"""Other ways to write a name, and the words in it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from Stemmer import Stemmer

from eti_core.vocabulary.keys import INNER_CAPITAL, casing, key
from eti_core.vocabulary.model import Affix

MAX_WORDS = 8
Bag = tuple[str, ...]
"""The distinct stems of a name, sorted."""

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII")
_ARABIC = {roman: str(number) for number, roman in enumerate(_ROMAN, start=1)}
_GREEK = {"a": "alpha", "b": "beta", "g": "gamma", "d": "delta", "e": "epsilon", "k": "kappa", "z": "zeta"}
_LATIN = {greek: latin for latin, greek in _GREEK.items()}
_MINOR = frozenset({"of", "the", "in", "to", "and", "with", "for", "type", "subunit", "member", ""})

_WORD = re.compile(r"[^\W\d_α-ω]+(?:['’]s\b)?|[α-ω]|\d+")
_CHUNK = re.compile(r"[^\s/-]+")
_NUMERAL = re.compile(r"(?<![A-Z\d])[IVX]{1,4}(?![A-Z])|(?<=[A-Z]{2})I{1,3}$")
_LAST_NUMBER = re.compile(r"(?<!\d)\d\d?(?=[A-Za-z]?$)")
_LONE_LETTER = re.compile(r"(?<![a-z])[abgdekz](?![a-z])|(?<=[a-z]{3})[abg](?=\d?$)|(?<=[ -])[ABG](?=\d?$)")
_GREEK_NAME = re.compile("|".join(_LATIN))
_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_GLUED = re.compile(r"(?:r?[hm]u?|[rspc]|si|sh|sg)?(([A-Z].*?)(?:(?<=[A-Z][A-Z\d])[a-z]{2,})?)")
_KNOCKED_OUT = re.compile(r"[- ]?(c?KO|\(?[-+]/[-+]\)?)$")
_ARM_OF_MICRO_RNA = re.compile(r"(?<=[\da-z])-[35]p$")
_AMYLOID_BETA = re.compile(
    r"(?:[fhops]?abeta|amyloid(?:peptide|protein)?beta(?:a4)?|beta(?:a4)?amyloid|betaa4|betaap(?!p)|betaa(?=\d\d))"
    r"(?:abeta|(?:poly)?peptide|protein|fragment|oligomer|(?:proto)?fibril|amyloid|[nxo]|p[e]?(?=\d)|s$|\d)*"
)
_stem = Stemmer("english", 0).stemWord


def is_short_form(name: str) -> bool:
    return len(name) <= 3 or (len(name) <= 10 and " " not in name and casing(name) == INNER_CAPITAL)


def abbreviates(short_form: str, name: str) -> bool:
    """Whether the name has its first character first, and the others in order."""
    letters, rest = key(short_form), iter(name.lower())
    return name[:1].lower() == letters[:1] and all(letter in rest for letter in letters)


def exact_key(name: str) -> str:
    """The capitals and signs of a short name tell `TEA` from `tea`, and `O2-` from `O2`."""
    return f"={name}" if len(name) <= 4 else ""


def is_amyloid_beta(name: str) -> bool:
    """Papers name it by any range of its residues, so no vocabulary has all its names."""
    return bool(_AMYLOID_BETA.fullmatch(key(name)))


def share_a_root(word: str, name: str) -> bool:
    letters, others = key(word), key(name)
    return any(letters[start : start + 5] in others for start in range(max(len(letters) - 7, 1)))


def bag_of(name: str) -> Bag:
    return tuple(sorted(set(map(_word, _WORD.findall(name))) - _MINOR))


@lru_cache(1 << 15)
def _word(word: str) -> str:
    plain = _ARABIC.get(word) or key(word)
    return _LATIN.get(plain) or _stem(plain)


def respellings(name: str) -> set[str]:
    """The same name with other numerals or Greek letters, in the singular, or without a remark."""
    found = {name, _BRACKETS.sub(" ", name).strip()}
    if (defined := _BRACKETS.search(name)) and is_short_form(defined[1]) and defined.start() > 4:
        found.add(defined[1] + name[defined.end() :])  # `protein kinase C (PKC) delta`
    found |= {_NUMERAL.sub(lambda m: _ARABIC.get(m[0], m[0]), form) for form in found}
    found |= {_LAST_NUMBER.sub(_roman, name), _GREEK_NAME.sub(lambda m: _LATIN[m[0]], key(name))}
    found |= {_LONE_LETTER.sub(lambda m: _GREEK[m[0].lower()], form) for form in found if form != key(name)}
    found |= {_LONE_LETTER.sub(lambda m: _GREEK[m[0].lower()], name), name.removesuffix("s")}
    return found - {name}


def _roman(number: re.Match[str]) -> str:
    return _ROMAN[int(number[0]) - 1] if 0 < int(number[0]) <= len(_ROMAN) else number[0]


def without_affix(name: str, affixes: Sequence[Affix]) -> set[str]:
    """A gene's name less a piece such as `sh` or `-KO`."""
    found = {_KNOCKED_OUT.sub("", name), _ARM_OF_MICRO_RNA.sub("", name)}
    for prefix, suffix, _ in affixes:
        if name.startswith(prefix) and name.endswith(suffix):
            found.add(name[len(prefix) : len(name) - len(suffix)])
    return {rest for rest in found if len(rest) > 2 and rest != name}


def symbols_within(name: str) -> set[str]:
    """What is left without the small letters for a species or a form: `mDab1`, `APPswe`, `sAPPalpha`."""
    return (
        {symbol for symbol in glued.groups() if len(symbol) > 1}
        if (glued := _GLUED.fullmatch(name))
        else set()
    )


def stretches(name: str) -> Iterator[tuple[str, str]]:
    """Each shorter run of a name's words, with what it leaves out."""
    chunks = list(_CHUNK.finditer(name))
    if len(chunks) > MAX_WORDS:
        return
    for first, start in enumerate(chunks):
        for end in chunks[first:]:
            if rest := name[: start.start()] + " " * bool(first) + name[end.end() :]:
                yield name[start.start() : end.end()], rest

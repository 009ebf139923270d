"""The abbreviations that a text defines.

Schwartz and Hearst (2003) take the shortest phrase that holds the short form's letters in order, which reads
`Abeta` off `accumulation of beta-amyloid`. Here every alignment has a cost, and the cheapest is taken.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice, tee
from math import inf
from typing import NamedTuple

# What an alignment pays for a character of the short form. The initial of a word is free.
_NEXT_LETTER = 0.15
_INNER_LETTER = 0.6
_INSIDE_ONLY = 1.8
_ABSENT_NUMBER = 1.7
_MOVED_PART = 0.8
_MOVED_LETTERS = 1.9
_MOST_REORDERED = 3.0
# What it pays for a word, or a mark, of the long form that gives no character.
_WORD = 0.85
_MINOR_WORD = 0.3
_PAUSE = 0.7

_LOOK_BACK = 160
_GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)
}
_GREEK |= {"λ": "lambda", "ß": "beta", "ϐ": "beta", "ɛ": "epsilon", "ϵ": "epsilon", "ĸ": "kappa"}
_SPELLED = str.maketrans(_GREEK)
_GREEK_NAME = "alpha|beta|gamma|delta|epsilon|kappa|lambda|sigma|theta|zeta|omega"
_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "one": "1", "two": "2", "three": "3", "four": "4"}

_JOINING = "a an the of in on at to for from by with and per via"
_LOOSE = """or as after before during between among against within without into through under over upon versus
vs both either all any each other such its their our his her this these those than also only using"""
_CLAUSAL = """is are was were be been has have had we it they that which who whose whether although though
whereas while because however since when if but can could may might will would should does did including
called named termed namely"""
_SKIPPED = dict.fromkeys(_JOINING.split(), _MINOR_WORD) | dict.fromkeys(_LOOSE.split(), _WORD)
_SKIPPED |= dict.fromkeys(_CLAUSAL.split(), inf)
_IDIOM = re.compile(r"(?i)in\s(?:vitro|vivo|situ|utero|silico)|a\sdisintegrin|all\strans")

_INSIDE = r"(?:[^][()\n]|[(\[][^][()\n]{0,30}[)\]])"
_BRACKETS = re.compile(rf"[(\[](?=({_INSIDE}{{2,150}}+)[)\]])")
_SEPARATOR = re.compile(r"[,:]\s|;|\bor\s")
_BREAK = re.compile(r"(?s).*(?:[\n\r\v\f\x1c-\x1e\x85\u2028\u2029=<>]|[;:?!]\s|(?<!\b[A-Z])\.\s)")
_SHORT_FORM = re.compile(r"(?=.*[^\W\d_])[\w(\[][^\s=<>%≤≥±]*(?:\s[^\s=<>%≤≥±]+){0,2}")
_PLAIN_WORD = re.compile(rf"\b(?!\w?(?:{_GREEK_NAME}))[A-Za-z][a-z]{{3,}}\b")
_PLURAL = re.compile(r"(?<=[A-Z\d])['’]?s$")
_NO_NAME = re.compile(r"[\d.,-]+\s|(?:i\.?e|e\.?g|[ivx]+|I+)\.?$")
_WORDS = re.compile(r"\d+|[α-ωß]|[A-Z]{2,}(?![a-z]{2})s?|[^\W\d_][^\W\d_A-Zα-ωß]*(?:['’]s\b)?|[][()]|,\s")
_UNITS = re.compile(rf"{_GREEK_NAME}|\d+|[^\W_]")
_PREFIX = re.compile(
    rf"(?i)(?<![^\s/])(?:(?:[\d,'′]+|\d*(?:[^\W\d]|{_GREEK_NAME}))[-‐]|[(\[][\d+±RS,/-]+\w?[)\]]-?)+$"
)


class _Word(NamedTuple):
    start: int
    letters: str
    skipping: float
    opening: float
    """What a long form pays to start here."""


def long_forms(text: str) -> dict[str, str]:
    """Each short form that `text` defines, with its first long form. Both are stretches of `text`."""
    found: dict[str, str] = {}
    for brackets in _BRACKETS.finditer(text):
        before = text[max(brackets.start() - _LOOK_BACK, 0) : brackets.start()]
        for short, phrase in _readings(before, brackets[1]):
            if short not in found and _is_short_form(short) and (long := _long_form(short, phrase)):
                found[short] = long
    return found


def _readings(before: str, inside: str) -> Iterator[tuple[str, str]]:
    """What may be a short form, with the phrase that its long form would end."""
    first, *others = (part.strip().strip("\"'“”‘’") for part in _SEPARATOR.split(inside, maxsplit=2))
    yield first, before
    if others:
        yield others[0], first if len(first) > 2 * len(others[0]) else before
    if len(first) > 6 and before[-1:].isspace() and (words := before.rsplit(maxsplit=1)):
        name = words[-1].lstrip("\"'“‘([")
        if name[1:] != name[1:].lower() or any(map(str.isdigit, name)):
            yield name, first


def _is_short_form(short: str) -> bool:
    if not (2 <= len(short) <= 20 and _SHORT_FORM.fullmatch(short)):
        return False
    plain_words = _PLAIN_WORD.findall(short)
    is_plain = sum(map(len, plain_words)) > (5 if short.isalpha() else 3) and not re.search(r"[A-Z]\b", short)
    return not (is_plain or _NO_NAME.match(short)) and _is_balanced(short)


def _long_form(short: str, phrase: str) -> str | None:
    if sentence := _BREAK.match(phrase):
        phrase = phrase[sentence.end() :]
    phrase = phrase.rstrip().rstrip("\"'”’,")
    units = _UNITS.findall(_PLURAL.sub("", short).lower().translate(_SPELLED))
    # Few alignments reach far back, so words are read only when one does. Each alignment has its own copy.
    [words] = tee(islice(_words(phrase), 2 * len(units) + 6), 1)
    if not (last := next(copy(words), None)) or phrase[last.start :] in _SKIPPED:
        return None
    length = min(len("".join(units)), 6)
    # Brackets also hold ordinary words and units, which have no capital.
    limit = 0.5 + length * (0.3 if short.islower() else 0.85)
    best, start = _align(units, copy(words), limit)
    for order, moving in _other_orders(units) if len(units) <= 8 and best > _MOVED_PART else ():
        if (spare := min(best, limit, _MOST_REORDERED) - moving) > 0:
            cost, place = _align(order, copy(words), spare)
            if cost + moving < best:
                best, start = cost + moving, place
    if best == inf:
        return None
    prefix = _PREFIX.search(phrase, max(start - 20, 0), start)
    long = phrase[prefix.start() if prefix else start :]
    repeats = short in re.split(r"[\s/(-]", long)
    return long if _is_balanced(long) and len(long) > len(short) and not repeats else None


def _is_balanced(name: str) -> bool:
    return name.count("(") == name.count(")") and name.count("[") == name.count("]")


def _other_orders(units: list[str]) -> Iterator[tuple[list[str], float]]:
    """Each with its cost. `Abeta` stands for `beta-amyloid`, and `T2DM` for `diabetes mellitus type 2`."""
    for cut in range(1, len(units)):
        left, right = units[cut - 1 : cut + 1]
        if len(left + right) > 2:
            yield [*units[: cut - 1], right, left, *units[cut + 1 :]], _MOVED_PART
        if len(units) > 2:
            are_letters = len(left + right) == 2 and (left + right).isalpha()
            yield units[cut:] + units[:cut], _MOVED_LETTERS if are_letters else _MOVED_PART


def _words(phrase: str) -> Iterator[_Word]:
    """The last words of `phrase` that a long form can hold, last first."""
    depth = 0
    for match in reversed(list(_WORDS.finditer(phrase))):
        start, written = match.start(), match[0]
        previous, letters = phrase[start - 1 : start], written.lower().translate(_SPELLED)
        stands_alone = not previous.strip() and phrase[match.end() : match.end() + 1].isspace()
        if written in "([":
            if (depth := depth - 1) < 0:
                break
        elif written in ")]":
            depth += 1
            yield _Word(start, "", _MINOR_WORD, inf)
        elif written[0] == ",":
            yield _Word(start, "", _PAUSE, inf)
        elif depth:
            is_label = not re.search(r"\s", phrase[start:].partition(")")[0]) and previous in "(["
            yield _Word(start, letters, _MINOR_WORD, _MINOR_WORD if is_label else inf)
        elif stands_alone and letters in _SKIPPED and not (written.isupper() or _IDIOM.match(phrase, start)):
            if _SKIPPED[letters] == inf:
                break
            yield _Word(start, letters, _SKIPPED[letters], inf)
        else:
            is_minor = len(written) == 1 or written.isdigit() or letters in _SKIPPED
            opening = inf if previous.isalpha() else _PAUSE if previous in ("-", "‐") else 0
            yield _Word(start, letters, _MINOR_WORD if is_minor else _WORD, opening)


def _align(units: Sequence[str], words: Iterator[_Word], limit: float) -> tuple[float, int]:
    """The least cost, up to `limit`, of spelling `units` from the last of `words`, and where those start."""
    best, start = inf, 0
    costs = {len(units): 0.0}  # By the number of units that are left for earlier words.
    for word in words:
        following: dict[int, float] = {}
        for left, paid in costs.items():
            steps = [(left, paid + word.skipping)]
            for first, unit in enumerate(units[:left]):
                if unit in word.letters and (first or word.letters.startswith(unit)):
                    steps.append((first, paid + _spell(units[first:left], word.letters)))
                elif first == left - 1 and _NUMERALS.get(word.letters) == unit:
                    steps.append((first, paid))
            for rest, cost in steps:
                if rest == 0 and cost + word.opening <= limit and cost + word.opening < best:
                    best, start = cost + word.opening, word.start
                elif rest and cost <= min(limit, best, following.get(rest, inf)):
                    following[rest] = cost
        if not (costs := following):
            break
    return best, start


def _spell(units: Sequence[str], word: str) -> float:
    """The cost of taking all of `units` from one word."""
    place = word.find(units[0]) + len(units[0])
    cost = 0.0 if word.startswith(units[0]) else _INSIDE_ONLY
    for unit in units[1:]:
        found = word.find(unit, place)
        if found < 0:
            cost += _ABSENT_NUMBER if unit.isdigit() else inf
        else:
            cost += _NEXT_LETTER if found == place else _INNER_LETTER
            place = found + len(unit)
    return cost

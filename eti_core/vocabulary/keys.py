"""What two spellings of a name have in common: `TNFα` and `tnf-alpha` both have the key `tnfalpha`."""

import re
import unicodedata
from functools import lru_cache

LOWER, CAPITAL, INNER_CAPITAL = range(3)

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau "
    "upsilon phi chi psi omega"
)
_LETTERS = str.maketrans(
    {
        case(chr(ord("α") + i)): name
        for i, name in enumerate(_GREEK.split())
        for case in (str.lower, str.upper)
    }
    | {
        "ß": "beta",
        "ɑ": "alpha",
        "ɛ": "epsilon",
        "ĸ": "kappa",
        "∆": "delta",
    }  # Look-alikes that authors type.
    | {"æ": "ae", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "ı": "i"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_POSSESSIVE = re.compile(r"['’][sS](?![^\W_])")
_PLURAL_OF_SYMBOL = re.compile(r"s(?<=[A-Za-z\d][A-Z]s)(?![^\W_])")
_WORD = re.compile(r"[^\W\d_]+|\d+|\+")  # Digits stand apart, so that ADAMTS4 is treated like ADAMTS-4.
_INNER_CAPITAL = re.compile(r"[A-Za-z][A-Z]")

_SHORTEST_INFLECTED = 5
"""Shorter words are too often symbols, such as Ras, NOS and Kras, and their plurals are listed instead."""
_SHORT_NOUNS = "ant arm bat bee cat cow dog ear egg eye fat hen hip ion leg lip oil pig rat rib"
_IRREGULAR = {f"{noun}s": noun for noun in _SHORT_NOUNS.split()} | {
    "mice": "mouse",
    "feet": "foot",
    "teeth": "tooth",
    "nuclei": "nucleus",
    "ganglia": "ganglion",
    "cortices": "cortex",
    "testes": "testis",
    "metastases": "metastasis",
    "psychoses": "psychosis",
    "stenoses": "stenosis",
    "thromboses": "thrombosis",
    "haem": "heme",
    "grey": "gray",
    "ageing": "aging",
    "aluminium": "aluminum",
}
_NO_PLURALS = ("capns", "gapdhs", "hpgds")
"""The only ones of HGNC's symbols that would become another gene's."""
_RULES = [
    (sign, re.compile(pattern), replacement)
    for sign, pattern, replacement in [
        ("ies", r"ies$", "y"),
        ("es", r"(ss|x|sh|[^a]ch|[^aobf]us)es$", r"\1"),
        ("s", r"s$(?<![siu]s)(?<!alphas)", ""),
        ("our", r"(?<=...)our", "or"),
        ("ae", r"ae(?=.)", "e"),
        ("oe", r"^oe|(?<=rrh)oe|(?<=pn)oe|(?<=^[cf])oe|oe(?=dem|soph)", "e"),
        ("sulph", r"sulph", "sulf"),
        ("leuco", r"leuco", "leuko"),
        ("is", r"(?<=...)is(?=ation$|ed$|ing$)", "iz"),
        ("re", r"(fib|cent|goit)re$", r"\1er"),
        ("ll", r"(?<=..[ae])ll(?=ing$|ed$)", "l"),
    ]
]
"""A rule is tried only on a word that holds its sign, which is far quicker to look for."""


@lru_cache(40_000)
def key(name: str) -> str:
    """Made word by word, so the key of several tokens is their keys joined. Punctuation's is empty."""
    if not name.isascii():
        name = _ACCENTS.sub("", unicodedata.normalize("NFKD", name)).translate(_LETTERS)
    if name.isalpha() and not name.endswith("s"):
        return _word_key(name.lower())
    name = _PLURAL_OF_SYMBOL.sub("", _POSSESSIVE.sub("", name))
    return "".join(map(_word_key, _WORD.findall(name.lower())))


def casing(name: str) -> int:
    """`was`, `Was` or `WAS`. That of several tokens is the highest of theirs."""
    if name == name.lower():
        return LOWER
    return INNER_CAPITAL if _INNER_CAPITAL.search(name) else CAPITAL


@lru_cache(1 << 15)
def _word_key(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) >= _SHORTEST_INFLECTED and word not in _NO_PLURALS:
        for sign, pattern, replacement in _RULES:
            if sign in word and pattern.search(word):
                word = pattern.sub(replacement, word)
    return word

"""The words that the rules for hedges, relations and claims know, from `lexicon.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files


def _either(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns.split()))


_LISTS = tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text(encoding="utf-8"))

HEDGES, PAIR_WORDS = (
    {name: words.split() for name, words in _LISTS[table].items()} for table in ("hedges", "pairs")
)
_SIGN_WORDS: dict[str, str] = _LISTS["signs"]
NAME_WORDS, REACTIONS, ASPECTS = (
    {name: _either(patterns) for name, patterns in _LISTS[table].items()}
    for table in ("names", "reactions", "aspects")
)


@lru_cache(maxsize=1 << 15)
def says(words: str, *kinds: str) -> bool:
    """Whether the words are in one of these lists of `signs`."""
    return _any_of(kinds).fullmatch(words.lower()) is not None


@cache
def _any_of(kinds: tuple[str, ...]) -> re.Pattern[str]:
    return _either(" ".join(_SIGN_WORDS[kind] for kind in kinds))

"""Affixes that say that a gene's function is lost: `siFOXM1`, `DN-Akt`, `PTEN-KD`, `Trp53-/-`."""

import re
from functools import lru_cache

from eti_core.events.lexicon import NAME_WORDS
from eti_core.events.relations.event_graph import Node
from eti_core.events.relations.tokens import Tokens
from eti_core.names.corrections import CONTROL

_PREFIX, _SUFFIX = NAME_WORDS["prefix"], NAME_WORDS["suffix"]
_AT_END = re.compile(f"(?:{_SUFFIX.pattern})$")
_AT_START = re.compile(rf"(?:{_SUFFIX.pattern})(?![^\W_])")
# `(-/-)` is five tokens.
_MAX_AFFIX = 5


@lru_cache(maxsize=1 << 14)
def without_affix(name: str) -> str | None:
    """The gene within a name, or None if the name has no such affix."""
    stem = name[prefix.end() :] if (prefix := _PREFIX.match(name)) else name
    stem = _AT_END.sub("", stem)
    is_gene = stem not in ("", name) and not (
        CONTROL.fullmatch(stem.lower()) or NAME_WORDS["number"].fullmatch(stem)
    )
    return stem if is_gene else None


def affix_beside(entity: Node, tokens: Tokens) -> int:
    """The nearest token of an affix that the entity's span leaves out, or -1."""
    following = tokens.after(entity.end - 1, _MAX_AFFIX)
    if following and _AT_START.match(tokens.text(entity.end, following[-1] + 1)):
        return max(tokens.beside(entity.end - 1, 1), entity.end)
    before = tokens.beside(entity.first, -1)
    # A word such as `Si` or `DN` is an affix only if a hyphen or the parse joins it to the name.
    if before >= 0 and (tokens.word(entity.first - 1) != tokens.word(before) or tokens.modifies[before]):
        prefix = _PREFIX.match(tokens.text(before, entity.end).lstrip())
        return before if prefix and prefix[0].rstrip("-‐_ ").lower() == tokens.word(before) else -1
    return -1


def is_affix(entity: Node, tokens: Tokens) -> bool:
    """Whether the tagger took the `DN` of `DN-Akt` for an entity of its own."""
    gene = tokens.entity_at.get(tokens.beside(entity.end - 1, 1))
    return gene is not None and gene.first > entity.end and affix_beside(gene, tokens) == entity.first

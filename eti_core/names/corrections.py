"""Kinds of name that the tagger gets wrong, because its corpora have few of them."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from eti_core.documents import Mention
from eti_core.learning.arrays import Indices, Mask
from eti_core.names.hints import Reading
from eti_core.names.spans import Spans, next_marked
from eti_core.names.texts import Texts
from eti_core.parses import Parses
from eti_core.vocabulary.model import Vocabulary

WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
CONTROL = re.compile("|".join(WORDS["controls"]))
_RESIDUES = r"\d{1,2}(?:[-–/]\d{1,2})?"
# Nerve fibres of one class have the same name.
_AMYLOID_BETA = re.compile(
    rf"A(?<!\wA)(?:beta|[βß])(?:\({_RESIDUES}\)|{_RESIDUES})?+(?!\w|[ -](?:fib[er]{{2}}|afferent|nerve))"
)
RULE_CONFIDENCE = 0.9
_SUBSTITUTION = re.compile(r"[AC-IK-NP-TVWY][1-9]\d{1,3}[AC-IK-NP-TVWY]")
_SILENCED = re.compile(r"s[ihg]([A-Z]\w{2,})")
_FUSED = re.compile(r"([A-Z][A-Za-z\d]{1,7}?)([A-Z]\d{2,4}[A-Z])")


def with_pathogens(mentions: Spans, parses: Parses, reading: Reading) -> Spans:
    """A virus or a bacterium stands where diseases do, and is taken for one, at times with its verb."""
    first, end = mentions.first, mentions.end
    verbs = np.minimum(next_marked(parses.tags.isin("VBZ", "VBP", "VBD"), first + 1), end)
    is_species = mentions.are(["Disease"]) & _among(first, verbs, *reading.exact("Species"))
    is_species &= ~_among(first, end, *reading.exact("Disease"))
    types = np.where(is_species, "Species", mentions.type)
    return replace(mentions, end=np.where(is_species, verbs, end), type=types)


def with_amyloid_beta(mentions: Spans, parses: Parses, texts: Texts) -> Spans:
    """Add `Aβ(1-42)` and its like where no mention stands."""
    found = [(d.pmid, *match.span()) for d in texts.documents for match in _AMYLOID_BETA.finditer(d.text)]
    first, end = parses.locate(*np.reshape(found, (-1, 3)).T)
    return (mentions + Spans.of(first, end, "Chemical", RULE_CONFIDENCE)).without_overlap()


def without_lookalikes(mentions: Spans, parses: Parses) -> Spans:
    is_lookalike = parses.words.isin(*WORDS["lookalikes"])[mentions.first]
    return mentions[~is_lookalike | (mentions.end > mentions.first + 1)]


def with_silenced(mentions: Spans, parses: Parses, vocabulary: Vocabulary) -> Spans:
    """Add `siSTAT3` and `shEZH2` where no mention stands."""
    genes = {word: found[1] for word in parses.words.values if (found := _SILENCED.fullmatch(word))}
    silenced = (
        word
        for word, gene in genes.items()
        if not CONTROL.fullmatch(gene.lower()) and any(s.type == "Gene" for s in vocabulary.senses(gene))
    )
    tokens = np.flatnonzero(parses.words.isin(*silenced))
    return (mentions + Spans.of(tokens, tokens + 1, "Gene", RULE_CONFIDENCE)).without_overlap()


def unfused(mention: Mention, written: str, vocabulary: Vocabulary) -> list[Mention]:
    """Of what was tagged as a gene. `BRAFV600E` is a gene and its variant, and `V600E` is no gene."""
    if _SUBSTITUTION.fullmatch(written) and not vocabulary.senses(written):
        return [mention._replace(type="Variant")]
    fused = _FUSED.fullmatch(written)
    if not fused or vocabulary.senses(written) or all(s.type != "Gene" for s in vocabulary.senses(fused[1])):
        return [mention]
    middle = mention.start + fused.end(1)
    return [mention._replace(end=middle), Mention(middle, mention.end, "Variant")]


def without_affixes(mentions: Spans, parses: Parses, reading: Reading, vocabulary: Vocabulary) -> Spans:
    """Cut `si-`, `p-` or `-KD` off a gene, unless the whole is a name, as `P-glycoprotein` is."""
    matches, words = reading.matches, parses.words
    prefixes = words.isin(*(affix.prefix[:-1] for affix in vocabulary.affixes if affix.prefix.endswith("-")))
    suffixes = words.isin(*(affix.suffix[1:] for affix in vocabulary.affixes if affix.suffix.startswith("-")))
    hyphens, first, end = words.isin(*"-‐‑"), mentions.first.copy(), mentions.end.copy()
    is_prefix = prefixes & np.roll(hyphens, -1) & ~np.roll(words.apply(str.isdigit, bool), -2)
    is_suffix = suffixes & np.roll(hyphens, 1)

    rows = np.flatnonzero(mentions.are(["Gene"]) & (is_prefix[first] | is_suffix[end - 1]))
    while len(rows := rows[end[rows] - first[rows] >= 3]):
        rows = rows[~_among(first[rows], end[rows], matches.first, matches.end)]
        has_prefix = is_prefix[first[rows]]
        end[rows] -= 2 * (is_suffix[end[rows] - 1] & ~has_prefix)
        rows = rows[has_prefix]
        first[rows] += 2
    return replace(mentions, first=first, end=end)


def _among(first: Indices, end: Indices, other_first: Indices, other_end: Indices) -> Mask:
    return np.isin(first << 32 | end, other_first << 32 | other_end)

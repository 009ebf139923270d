"""Precision, recall and F for the parser, entities and triggers. All are percentages."""

import re
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from eti_core.corpora.conllu import Article
from eti_core.corpora.standoff import AnnotatedText, Mention
from eti_core.parses import Parses

Scores = dict[str, float]

# The 19 of MLEE's 29 event types that Zhou et al. score.
PAPER_TYPES = frozenset(
    {
        *("Blood_vessel_development", "Breakdown", "Cell_proliferation", "Death", "Development", "Growth"),
        *("Remodeling", "Catabolism", "Dephosphorylation", "Gene_expression", "Phosphorylation", "Synthesis"),
        *("Transcription", "Binding", "Localization", "Negative_regulation", "Positive_regulation"),
        *("Regulation", "Planned_process"),
    }
)


class Item(NamedTuple):
    document: int
    start: int
    end: int
    type: str


def compare(gold: Set[object], found: Set[object]) -> Scores:
    right = 100 * len(gold & found)
    return {
        "precision": round(right / max(len(found), 1), 2),
        "recall": round(right / max(len(gold), 1), 2),
        "f": round(2 * right / max(len(gold) + len(found), 1), 2),
    }


def score_mentions(gold: Sequence[Sequence[Mention]], found: Sequence[Sequence[Mention]]) -> Scores:
    """A mention is right when its offsets and type are exactly a gold mention's, in the same document."""
    return compare(_pool(gold), _pool(found))


def _pool(mentions: Sequence[Sequence[Mention]]) -> set[Item]:
    return {Item(n, m.start, m.end, m.type) for n, of_document in enumerate(mentions) for m in of_document}


def score_triggers(corpus: Sequence[AnnotatedText], found: Sequence[Sequence[Mention]]) -> dict[str, Scores]:
    return {measure: compare(*sides) for measure, sides in trigger_items(corpus, found).items()}


def trigger_items(
    corpus: Sequence[AnnotatedText], found: Sequence[Sequence[Mention]]
) -> dict[str, tuple[set[Item], set[Item]]]:
    """The gold items and the found ones under each measure. An item is right if it is in both.

    `span` and `word` are over the paper's types, and `span_all_types` is over every type.

    `word` is the paper's measure: a trigger stands for the space-delimited word that it ends in, and
    gold triggers of several words count for nothing, whether they are found or not.
    """
    gold_spans, found_spans, gold_words, found_words = (list[list[Mention]]() for _ in range(4))
    for document, predicted in zip(corpus, found, strict=True):
        gold, ours = (
            {t._replace(id="") for t in side if t.type in PAPER_TYPES}
            for side in (document.triggers, predicted)
        )
        phrases = {t for t in gold if len(document.text[t.start : t.end].split()) > 1}
        words = [match.span() for match in re.finditer(r"\S+", document.text)]
        ends = [end for _, end in words]
        gold_spans.append(list(gold))
        found_spans.append(list(ours))
        for side, widened in ((gold, gold_words), (ours, found_words)):
            widened.append([Mention(*words[np.searchsorted(ends, t.end)], t.type) for t in side - phrases])
    return {
        "word": (_pool(gold_words), _pool(found_words)),
        "span": (_pool(gold_spans), _pool(found_spans)),
        "span_all_types": (_pool([document.triggers for document in corpus]), _pool(found)),
    }


def score_syntax(treebank: Sequence[Article], parses: Parses) -> Scores:
    """F-scores from raw text, where article `n` has the `pmid` n: a word that is cut wrongly is wrong.

    `uas` and `las` leave punctuation out, as spaCy's scorer does. `las_with_punctuation` is CoNLL's.
    """
    gold = [
        ((n, word.start, word.end), word.tag, word.dependency.lower(), _span(article, word.head))
        for n, article in enumerate(treebank)
        for word in article.words
    ]
    spans = list(zip(parses.starts.tolist(), parses.ends.tolist(), strict=True))
    columns = (
        parses.pmids.tolist(),
        spans,
        parses.tags.tolist(),
        parses.dependencies.tolist(),
        parses.heads.tolist(),
    )
    found = [
        ((n, *span), tag, dependency.lower(), spans[head] if head >= 0 else None)
        for n, span, tag, dependency, head in zip(*columns, strict=True)
    ]

    def f(*fields: int, punctuation: bool = True) -> float:
        sides = (
            {tuple(word[i] for i in fields) for word in side if punctuation or word[2] != "punct"}
            for side in (gold, found)
        )
        return compare(*sides)["f"]

    gold_sentences = {
        (n, article.words[words[0]].start, article.words[words[-1]].end)
        for n, article in enumerate(treebank)
        for words in article.sentences
    }
    sentences = zip(
        *(parses.sentences[name].to_pylist() for name in ("pmid", "start_char", "end_char")), strict=True
    )
    return {
        "tokens": f(0),
        "sentences": compare(gold_sentences, set(sentences))["f"],
        "tags": f(0, 1),
        "uas": f(0, 3, punctuation=False),
        "las": f(0, 2, 3, punctuation=False),
        "las_with_punctuation": f(0, 2, 3),
    }


def _span(article: Article, word: int) -> tuple[int, int] | None:
    return (article.words[word].start, article.words[word].end) if word >= 0 else None

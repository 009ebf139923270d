"""Sentences, tokens, tags and dependencies from a spaCy pipeline, as columns."""

import gc
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import pyarrow as pa
import spacy
from numpy.typing import NDArray
from spacy.attrs import IDX, LENGTH, ORTH
from spacy.util import minibatch
from thinc.api import Config, use_ops

from eti_core.bundle import Bundle
from eti_core.documents import Document, in_batches
from eti_core.learning.arrays import Indices, number_within
from eti_core.syntax.lemmatizer import Lemmatizer
from eti_core.syntax.networks import networks_of
from eti_core.syntax.passages import Passage, split_passages
from eti_core.syntax.spacy_config import check_config, unread_components
from eti_core.syntax.spacy_parts import bounds_of, columns_of, strings_of
from eti_core.syntax.tokenizer import CACHED_CHUNKS
from eti_core.syntax.transitions import MAY_START_SENTENCE, STARTS_SENTENCE, WITHIN_SENTENCE

MODEL, FEATURE_VERSION = "parser", 2
"""Version 1 has the same networks, but runs in floats throughout."""
PIPELINE, LEMMAS = "spacy", "lemmas.json"
# spaCy remembers every string that it has seen, so after this many new ones the pipeline is loaded afresh.
MAX_STRINGS = 50_000
# Long strings fill memory sooner, so the characters of tokens that are longer than any word count too.
MAX_LONG_TOKEN_CHARS, LONGEST_WORD = 10_000_000, 50
# spaCy takes some 8 KB for a passage, however short. A batch of abstracts has far fewer than this.
PASSAGES_PER_PORTION = 4000

_SENTENCE_END = re.compile(
    r"""
    # Passed over:
    \b(?=[A-Za-z]{1,6}+\.) (?:
        # a short form before a plain word, as in `B. abortus`, `Ae. aegypti` and `pv. tomato`,
        (?:[A-Za-z][a-z]?|spp|ssp|subsp|ser|str|var|gen|nov|spec|approx|etc|viz|resp|min|mol|Inc|Ltd)
        \.\ (?=[a-z]+\b(?!-))
        # and abbreviations that end no sentence.
        | (?:e\.g|i\.e|vs|al|cf|Figs?|Dr|St|Nos?|[bp]v|subsp)\.
    )
    # Certain, though unlike anything in the treebank: a citation after the stop, and NLM's truncation note.
    | (?P<certain> \.\[[\d,\ –-]+\]\ (?=[A-Z]) | \.(?=\(ABSTRACT) )
    | (?P<possible> [.?!…] [)\]"'”’]* \  )
    """,
    re.VERBOSE,
)


class Syntax:
    def __init__(self, files: Mapping[str, bytes], lemmatizer: Lemmatizer, origin: str, version: int) -> None:
        """The pipeline's `files` are kept for reloading, because an executor's copy of a bundle is not."""
        config = Config().from_str(files[f"{PIPELINE}/config.cfg"].decode())
        check_config(config, origin)
        self._files, self._unread, self.lemmatizer = files, unread_components(config), lemmatizer
        self._in_bytes = version > 1
        self._load()

    @classmethod
    def load(cls, bundle: Bundle) -> Self:
        with bundle.reading(MODEL, FEATURE_VERSION) as folder:
            files = {name: (folder / name).read_bytes() for name in bundle.models[MODEL].checksums}
            origin, version = f"the {MODEL} model in {bundle.path}", bundle.models[MODEL].feature_version
            return cls(files, Lemmatizer.load(folder / LEMMAS), origin, version)

    def _load(self) -> None:
        # NumPy's OpenBLAS multiplies matrices faster than the BLIS that thinc ships.
        with TemporaryDirectory() as folder, use_ops("numpy", use_blis=False):
            for name, content in self._files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                Path(folder, name).write_bytes(content)
            nlp = spacy.load(Path(folder, PIPELINE), exclude=self._unread)
        nlp.tokenizer.max_cache_size = CACHED_CHUNKS  # type: ignore[union-attr]
        self.nlp, self._networks = nlp, networks_of(nlp, self._in_bytes)
        self._own_strings, self._long_token_chars = len(nlp.vocab.strings), 0

    def _reload(self) -> None:
        """The old pipeline has cycles, and a Spark worker has frozen it, so it would not go by itself."""
        self._load()
        was_frozen = gc.get_freeze_count() > 0
        gc.unfreeze()
        gc.collect()
        if was_frozen:
            gc.freeze()

    def parse(self, documents: Sequence[Document]) -> pa.Table:
        """The `sentences` table, of documents that are sorted by `pmid`."""
        batches = (
            [p for document in batch for p in split_passages(document)] for batch in in_batches(documents)
        )
        portions = (portion for passages in batches for portion in minibatch(passages, PASSAGES_PER_PORTION))
        if not (tables := list(map(self._parse_portion, portions))):  # The columns are still needed.
            return self.parse([Document(0, ".")]).slice(0, 0)
        sentences = pa.concat_tables(tables)
        return sentences.add_column(1, "sentence_id", [number_within(sentences["pmid"].to_numpy())])

    def _parse_portion(self, passages: Sequence[Passage]) -> pa.Table:
        new_strings = len(self.nlp.vocab.strings) - self._own_strings
        if new_strings > MAX_STRINGS or self._long_token_chars > MAX_LONG_TOKEN_CHARS:
            self._reload()
        docs = [self.nlp.tokenizer(passage.text) for passage in passages]
        passage_bounds = bounds_of(docs)
        words, *rest = columns_of(docs, ORTH, IDX, LENGTH)
        places, lengths = (column.astype(np.int64) for column in rest)
        self._long_token_chars += int(lengths[lengths > LONGEST_WORD].sum())
        tags, heads, dependencies = self._networks(docs, _sentence_starts(passages, passage_bounds, places))

        bounds = _tree_bounds(heads)
        cut_lengths = zip(passages, np.split(lengths, passage_bounds[1:-1]), strict=True)
        starts, ends = np.hstack([passage.token_offsets(lengths) for passage, lengths in cut_lengths])
        return _sentence_table(
            [passages[row] for row in np.searchsorted(passage_bounds, bounds[:-1], side="right") - 1],
            bounds,
            starts,
            ends,
            lemmas=self.lemmatizer.lemmatize(strings_of(words, self.nlp.vocab), tags).to_arrow(),
            tags=tags.to_arrow(),
            heads=pa.array(
                np.where(heads < 0, -1, heads - np.repeat(bounds[:-1], np.diff(bounds))), pa.int32()
            ),
            dependencies=dependencies.to_arrow(),
        )


def _sentence_starts(passages: Sequence[Passage], bounds: Indices, places: Indices) -> NDArray[np.int8]:
    """Let the parser start a sentence only after a stop. `places` are the tokens' within their passages.

    Treebanks of whole articles run headings into the text, which teaches it to split elsewhere too.
    """
    origins = np.cumsum([0, *(len(passage.text) + 1 for passage in passages[:-1])])
    places = places + np.repeat(origins, np.diff(bounds))
    stops = [
        (stop.end(), stop.lastgroup) for stop in _SENTENCE_END.finditer("\n".join(p.text for p in passages))
    ]
    starts = np.full(len(places), WITHIN_SENTENCE, np.int8)
    for kind, start in (("possible", MAY_START_SENTENCE), ("certain", STARTS_SENTENCE)):
        starts[np.isin(places, [end for end, found in stops if found == kind])] = start
    starts[bounds[:-1]] = STARTS_SENTENCE
    return starts


def _tree_bounds(heads: Indices) -> Indices:
    """The places between tokens that no arc passes over."""
    children = np.flatnonzero(heads >= 0)
    opening, closing = (
        np.bincount(end(children, heads[children]) + 1, minlength=len(heads) + 1)
        for end in (np.minimum, np.maximum)
    )
    return np.flatnonzero(np.cumsum(opening - closing) == 0)


def _sentence_table(
    passages: Sequence[Passage], bounds: Indices, starts: Indices, ends: Indices, **lists: pa.Array
) -> pa.Table:
    """`passages` has the passage of each sentence, and `bounds` cuts the other columns into sentences."""
    start_chars, end_chars = starts[bounds[:-1]], ends[bounds[1:] - 1]
    spans = zip(passages, start_chars.tolist(), end_chars.tolist(), strict=True)
    lists = {"token_starts": pa.array(starts, pa.int32()), "token_ends": pa.array(ends, pa.int32()), **lists}
    return pa.table(
        {
            "pmid": np.array([passage.document.pmid for passage in passages], np.int64),
            "start_char": start_chars.astype(np.int32),
            "end_char": end_chars.astype(np.int32),
            "text": pa.array(
                [passage.document.text[start:end] for passage, start, end in spans], pa.string()
            ),
            "section": pa.array([p.section and p.section.label for p in passages], pa.string()),
            "section_category": pa.array([p.section and p.section.category for p in passages], pa.string()),
            **{
                name: pa.ListArray.from_arrays(bounds.astype(np.int32), values)
                for name, values in lists.items()
            },
        }
    )

"""Sentences, tokens, tags and dependencies from a spaCy pipeline, as columns."""

import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import spacy
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, IDX, LENGTH, ORTH, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words
from thinc.api import use_ops

from eti_core.errors import EtiError
from eti_core.parses import Indices, number_within
from eti_core.parsing.lemmatizer import Lemmatizer
from eti_core.parsing.passages import Passage
from eti_core.parsing.tokenizer import CACHED_CHUNKS, biomedical_tokenizer
from eti_core.strings import Strings

LEMMAS = "lemmas.json"
# The encoder is fastest on what fits the processor's cache.
WORDS_PER_BATCH = 2000
# spaCy remembers every string that it has seen, so past this many the pipeline is loaded afresh.
MAX_STRINGS = 500_000

_SENTENCE_END = re.compile(
    r"""
    # Passed over: `B. abortus` and the like, and abbreviations that end no sentence.
    \b(?:[A-Z]|Cl|spp?|subsp|var|[a-z]\.[a-z])\.\ (?=[a-z]+\b(?!-)) | \b(?:e\.g|i\.e|vs|al|Figs?|Dr|St|Nos?)\.
    # Certain, though unlike anything in the treebank: a citation after the stop, and NLM's truncation note.
    | (?P<certain> \.\[[\d,\ –-]+\]\ (?=[A-Z]) | \.(?=\(ABSTRACT) )
    | (?P<possible> [.?!…] [)\]"'”’]* \  )
    """,
    re.VERBOSE,
)


class Syntax:
    def __init__(self, folder: Path) -> None:
        # Kept in memory for reloading, because an executor's copy of the folder does not outlast this call.
        pipeline = folder / "spacy"
        self._files = {
            path.relative_to(pipeline): path.read_bytes() for path in pipeline.rglob("*") if path.is_file()
        }
        self._lemmatizer = Lemmatizer.load(folder / LEMMAS)
        self.nlp = self._load()

    @staticmethod
    def save(nlp: Language, lemmatizer: Lemmatizer, folder: Path) -> None:
        nlp.to_disk(folder / "spacy")
        lemmatizer.save(folder / LEMMAS)

    def _load(self) -> Language:
        # NumPy's OpenBLAS multiplies matrices faster than the BLIS that thinc ships.
        with TemporaryDirectory() as folder, use_ops("numpy", use_blis=False):
            for name, content in self._files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            nlp = spacy.load(folder)
        nlp.tokenizer.max_cache_size = CACHED_CHUNKS  # type: ignore[union-attr]
        return nlp

    def parse(self, passages: Sequence[Passage]) -> pa.Table:
        """The `sentences` table. Passages come in order, from documents sorted by `pmid`."""
        if len(self.nlp.vocab.strings) > MAX_STRINGS:
            self.nlp = self._load()
        docs = [
            _limit_sentence_starts(self.nlp.tokenizer(passage.text), passage.text) for passage in passages
        ]
        for batch in minibatch_by_words(sorted(docs, key=len), WORDS_PER_BATCH):
            list(self.nlp.pipe(batch, batch_size=len(batch)))

        attributes = [ORTH, TAG, DEP, HEAD, LENGTH, SENT_START]
        arrays = [doc.to_array(attributes) for doc in docs]
        words, tags, dependencies, *rest = np.concatenate(
            [np.empty((0, len(attributes)), np.uint64), *arrays]
        ).T
        head_distances, _, sentence_starts = (column.astype(np.int64) for column in rest)
        offsets = [p.token_offsets(a[:, 4].astype(np.int64)) for p, a in zip(passages, arrays, strict=True)]
        starts, ends = np.hstack([np.empty((2, 0), np.int64), *offsets])

        bounds = np.append(np.flatnonzero(sentence_starts == 1), len(words))
        places = np.arange(len(words)) - np.repeat(bounds[:-1], np.diff(bounds))
        passage_rows = np.repeat(np.arange(len(docs)), [len(doc) for doc in docs])[bounds[:-1]]
        tag_names = self._strings(tags)
        return _sentence_table(
            [passages[row] for row in passage_rows],
            bounds,
            starts,
            ends,
            lemmas=self._lemmatizer.lemmatize(self._strings(words), tag_names).to_arrow(),
            tags=tag_names.to_arrow(),
            heads=pa.array(np.where(head_distances == 0, -1, places + head_distances), pa.int32()),
            dependencies=self._strings(dependencies).to_arrow(),
        )

    def _strings(self, keys: NDArray[np.uint64]) -> Strings:
        distinct, codes = np.unique(keys, return_inverse=True)
        return Strings(codes.astype(np.int32), [self.nlp.vocab.strings[key] for key in distinct.tolist()])


def adopt_pipeline(name: str) -> Language:
    """An installed spaCy pipeline with our tokenizer, and without the components that we do not read."""
    try:
        nlp = spacy.load(name)
    except (OSError, TypeError) as error:
        raise EtiError(f"{name!r} is neither an installed spaCy pipeline nor the folder of one") from error
    except ValueError as error:
        raise EtiError(f"spaCy cannot load {name!r}: {str(error).strip().splitlines()[0]}") from error
    unread = {
        "attribute_ruler",
        "entity_ruler",
        "lemmatizer",
        "morphologizer",
        "ner",
        "senter",
        "trainable_lemmatizer",
    }
    for component in list(nlp.component_names):
        if component in nlp.disabled or nlp.get_pipe_meta(component).factory in unread:
            nlp.remove_pipe(component)
    assigned = {
        attribute for component in nlp.pipe_names for attribute in nlp.get_pipe_meta(component).assigns
    }
    if not assigned >= {"token.tag", "token.dep"}:
        raise EtiError(f"the spaCy pipeline {name!r} needs both a tagger and a dependency parser")
    nlp.tokenizer = biomedical_tokenizer(nlp)
    return nlp


def _limit_sentence_starts(doc: Doc, text: str) -> Doc:
    """Let the parser start a sentence only where `text` has a stop.

    Treebanks of whole articles run headings into the text, which teaches it to split elsewhere too.
    """
    offsets, starts = doc.to_array(IDX), np.full(len(doc), -1)
    for match in _SENTENCE_END.finditer(text):
        if match.lastgroup:
            starts[offsets == match.end()] = match.lastgroup == "certain"
    starts[0] = 1
    return doc.from_array([SENT_START], starts.astype(np.uint64))  # type: ignore[arg-type]


def _sentence_table(
    passages: Sequence[Passage], bounds: Indices, starts: Indices, ends: Indices, **lists: pa.Array
) -> pa.Table:
    """`passages` has the passage of each sentence, and `bounds` cuts the other columns into sentences."""
    pmids = np.array([passage.document.pmid for passage in passages], np.int64)
    start_chars, end_chars = starts[bounds[:-1]], ends[bounds[1:] - 1]
    spans = zip(passages, start_chars.tolist(), end_chars.tolist(), strict=True)
    lists = {"token_starts": pa.array(starts, pa.int32()), "token_ends": pa.array(ends, pa.int32()), **lists}
    return pa.table(
        {
            "pmid": pmids,
            "sentence_id": number_within(pmids),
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

"""Turns a draft into the model's files."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from marisa_trie import HUGE_CACHE, Trie

from eti_core.vocabulary import model
from eti_core.vocabulary.draft import Draft, Entry
from eti_core.vocabulary.keys import CAPITAL, INNER_CAPITAL, LOWER, casing, key
from eti_core.vocabulary.model import KINDS, TYPES
from eti_core.vocabulary.sieve import Sieve

_TEXTS = pa.list_(pa.string())
_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "type": pa.int8(),
        "spellings": _TEXTS,
        "kinds": pa.list_(pa.int8()),
        "keys": pa.list_(pa.int32()),
        "parents": _TEXTS,
        "ancestors": _TEXTS,
        "xrefs": _TEXTS,
    }
)
_ENCODINGS = {"id": "DELTA_BYTE_ARRAY", "keys.list.element": "BYTE_STREAM_SPLIT"}


def write(draft: Draft, folder: Path) -> None:
    entries = [draft.entries[id] for id in sorted(draft.entries)]
    keyed = [_distinct_spellings(entry) for entry in entries]
    trie = Trie((name for spellings in keyed for name in spellings.values()), cache_size=HUGE_CACHE)
    casings = [0] * len(trie)
    for entry, spellings in zip(entries, keyed, strict=True):
        for spelling, name in spellings.items():
            casings[trie[name]] |= _agreeing(entry, spelling) << model.BITS_PER_TYPE * TYPES.index(entry.type)
    columns = [
        [entry.id for entry in entries],
        [TYPES.index(entry.type) for entry in entries],
        [list(spellings) for spellings in keyed],
        [
            [KINDS.index(e.spellings[s]) for s in spellings]
            for e, spellings in zip(entries, keyed, strict=True)
        ],
        [[trie[name] for name in spellings.values()] for spellings in keyed],
        [sorted({p.id for p in map(draft.find, e.parents) if p and p is not e}) for e in entries],
        [sorted(ancestor.id for ancestor in draft.above(entry)) for entry in entries],
        [sorted(entry.xrefs) for entry in entries],
    ]
    trie.save(str(folder / model.KEYS))
    np.savez_compressed(
        folder / model.CASINGS, casings=np.array(casings, np.int32), sieve=Sieve.of(trie.keys()).flags
    )
    (folder / model.AFFIXES).write_text(json.dumps(draft.affixes))
    pq.write_table(
        pa.table(columns, schema=_SCHEMA),
        folder / model.CONCEPTS,
        compression="zstd",
        compression_level=15,
        data_page_size=1 << 23,
        use_dictionary=["parents.list.element", "ancestors.list.element"],
        column_encoding=_ENCODINGS,
    )


def _distinct_spellings(entry: Entry) -> dict[str, str]:
    """The key of the name, and of each other spelling that differs by more than a hyphen or a plural."""
    kept: dict[tuple[str, int], str] = {}
    for spelling in [entry.name, *sorted(entry.spellings, key=lambda s: KINDS.index(entry.spellings[s]))]:
        if (name := key(spelling)) or not kept:
            kept.setdefault((name, _agreeing(entry, spelling)), spelling)
    return {spelling: name for (name, _), spelling in kept.items()}


def _agreeing(entry: Entry, spelling: str) -> int:
    """A bit for each casing. The capital of a symbol such as `Was` or `As` is no mere heading's."""
    written = casing(spelling)
    is_symbol = " " not in spelling and (entry.type in ("Gene", "CellLine") or len(spelling) <= 3)
    is_symbol |= (
        entry.type == "Species" and spelling == entry.name and " " not in spelling
    )  # The crab Cancer.
    if written == INNER_CAPITAL or (written == CAPITAL and is_symbol):
        return 1 << written
    return 1 << LOWER | 1 << CAPITAL

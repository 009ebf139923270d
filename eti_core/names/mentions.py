"""The `mentions` table: names with their concepts."""

from collections.abc import Sequence
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

import numpy as np
import pyarrow as pa

from eti_core.documents import Mention
from eti_core.learning.arrays import Indices, number_within
from eti_core.names.corrections import unfused
from eti_core.names.entities import MOLECULES, are_molecules
from eti_core.names.grounding.model import Grounder, Link, Tagged
from eti_core.names.spans import Spans, next_marked
from eti_core.names.terms import ENTITY_TYPES
from eti_core.names.texts import Texts
from eti_core.names.variants import identify_variants
from eti_core.parses import Parses
from eti_core.tables import MENTIONS
from eti_core.vocabulary.model import Vocabulary


def mention_table(
    parses: Parses,
    texts: Texts,
    names: Spans,
    entities: Spans,
    vocabulary: Vocabulary | None = None,
    grounder: Grounder | None = None,
) -> pa.Table:
    """A row for each concept of each name, or one with none."""
    mentions, origins = _mentions(parses, names, vocabulary)
    pmids = parses.pmids[names.first[origins]]
    bounds = pmids.searchsorted([document.pmid for document in texts.documents]).tolist()
    tagged = [
        Tagged(document.text, mentions[start:stop], texts.long_forms[document.pmid])
        for document, (start, stop) in zip(texts.documents, pairwise([*bounds, len(mentions)]), strict=True)
    ]
    links = _links(tagged, grounder)
    written = [text.text[start:end] for text in tagged for start, end, _, _ in text.mentions]

    rows = np.repeat(np.arange(len(links)), list(map(len, links)))
    starts, ends, tagged_types, _ = (np.array(column, object)[rows] for column in _columns(mentions, 4))
    ids, concept_names, probabilities, types = _columns(list(chain.from_iterable(links)), 4)
    of_rows, entity_ids = names[origins[rows]], _entity_ids(parses, names, entities)[origins[rows]]
    columns = {
        "pmid": pmids[rows],
        "mention_id": number_within(pmids[rows]),
        "sentence_id": parses.sentences["sentence_id"].to_numpy()[parses.sentence_rows[of_rows.first]],
        "start_char": starts,
        "end_char": ends,
        "text": np.array(written, object)[rows],
        "type": types,
        "concept_id": [id or None for id in ids],
        "concept_name": [name or None for name in concept_names],
        "entity_id": pa.array(entity_ids, mask=(entity_ids < 0) | (tagged_types != of_rows.type)),
        "confidence": np.minimum(of_rows.confidence * probabilities, 1),
    }
    return pa.table(columns, MENTIONS.schema)


def _columns(rows: Sequence[tuple[Any, ...]], count: int) -> list[list[Any]]:
    return [list(map(itemgetter(column), rows)) for column in range(count)]


def _mentions(parses: Parses, names: Spans, vocabulary: Vocabulary | None) -> tuple[list[Mention], Indices]:
    """Each with its row of `names`, of which one may be two mentions."""
    starts, ends = parses.starts[names.first].tolist(), parses.ends[names.end - 1].tolist()
    parts = [[mention] for mention in map(Mention, starts, ends, names.type)]
    if vocabulary:
        genes = np.flatnonzero(names.are(["Gene"]))
        symbols = parses.texts(names.first[genes], names.end[genes])
        for row, written in zip(genes.tolist(), symbols, strict=True):
            parts[row] = unfused(parts[row][0], written, vocabulary)
    return list(chain.from_iterable(parts)), np.repeat(np.arange(len(parts)), list(map(len, parts)))


def _links(tagged: Sequence[Tagged], grounder: Grounder | None) -> list[list[Link]]:
    """For each mention. One with no concept has a link with no identifier."""
    grounded = grounder.ground(tagged) if grounder else [[[] for _ in text.mentions] for text in tagged]
    # Only the vocabulary speaks for these types, so without a concept it was a false match.
    dropped = ENTITY_TYPES if grounder else ()
    return [
        links if links or mention.type in dropped else [Link("", "", 1, mention.type)]
        for text, of_text in zip(tagged, grounded, strict=True)
        for mention, links in zip(text.mentions, _with_variants(text, of_text), strict=True)
    ]


def _with_variants(tagged: Tagged, links: Sequence[list[Link]]) -> list[list[Link]]:
    """A variant is in no vocabulary, so it is named by its gene's symbol and its change."""
    if all(mention.type != "Variant" for mention in tagged.mentions):
        return list(links)
    sole = [of_mention[0].concept_id if len(of_mention) == 1 else None for of_mention in links]
    symbols = {link.concept_id: link.concept_name for of_mention in links for link in of_mention}
    variants = {}
    for mention, id in identify_variants(tagged.text, tagged.mentions, sole).items():
        gene, _, change = id.partition("#")
        name = f"{symbols[gene]} {change}" if change else id.partition(":")[2]
        variants[mention] = [Link(id, name, 1.0, mention.type)]
    return [variants.get(*pair) for pair in zip(tagged.mentions, links, strict=True)]


def _entity_ids(parses: Parses, names: Spans, entities: Spans) -> Indices:
    """A molecule names the molecule that it overlaps. Others name an entity that ends where they do.

    So `HeLa` names `HeLa cells`, but `breast cancer` does not name `breast cancer cells`, and has -1.
    """
    ids, is_molecule = number_within(parses.pmids[entities.first]), are_molecules(entities)
    tokens = len(parses.words)
    molecules = np.append(ids[is_molecule], -1)[entities[is_molecule].owners(tokens + 1)]
    overlap = next_marked(molecules[:-1] >= 0, names.first)

    by_end = np.full(tokens + 1, -1)
    by_end[entities.end[~is_molecule]] = ids[~is_molecule]
    stops = (by_end[:-1] >= 0) | ~parses.words.isin("cell", "cells", "line", "lines")
    end = np.where(names.are(["CellLine"]), next_marked(stops, names.end), names.end)
    return np.where(names.are(MOLECULES), np.where(overlap < names.end, molecules[overlap], -1), by_end[end])

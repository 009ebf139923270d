"""The `events` and `arguments` tables."""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np
import pyarrow as pa

from eti_core.events.candidates import Edges
from eti_core.events.found import Found
from eti_core.events.mentions import Mentions
from eti_core.events.nesting import CAUSE, THEME
from eti_core.events.wording import describe
from eti_core.learning.arrays import Indices, number_within
from eti_core.tables import ARGUMENTS, EVENTS


def event_tables(found: Found) -> tuple[pa.Table, pa.Table]:
    mentions, parses = found.mentions, found.mentions.parses
    edges = Edges.of(found.events)
    triggers, used = edges.triggers, np.union1d(edges.triggers, edges.fillers)
    texts = dict(zip(used.tolist(), parses.texts(mentions.first[used], mentions.end[used]), strict=True))
    order, fillers = _order(found), _fillers(found, edges, texts)
    pmids, rows = mentions.pmids[triggers], mentions.sentence_rows[triggers]
    ids = np.empty(len(order), np.int32)
    ids[order] = number_within(pmids[order])

    def joined(name: str) -> list[str | None]:
        cells: list[str | None] = [None] * len(triggers)
        for event, (role, text) in zip(edges.owners.tolist(), fillers, strict=True):
            if role == name:
                cells[event] = f"{cells[event]}; {text}" if cells[event] else text
        return cells

    columns = {
        "pmid": pmids,
        "event_id": ids,
        "event_key": _keys(found, triggers, _contents(mentions, used, texts)),
        "trigger_id": mentions.ids[triggers],
        "sentence_id": parses.sentences["sentence_id"].to_numpy()[rows],
        "type": mentions.types.to_arrow().take(triggers),
        "trigger": list(map(texts.__getitem__, triggers.tolist())),
        "theme": joined(THEME),
        "cause": joined(CAUSE),
        "negated": found.flags[:, 0],
        "speculated": found.flags[:, 1],
        "confidence": found.confidence,
        "truncated": np.isin(rows, mentions.sentence_rows[found.truncated]),
    }
    by_holder = np.argsort(np.argsort(order)[edges.owners], kind="stable")
    holder, role, mention, held = (column[by_holder] for column in edges[1:])
    arguments = {
        "pmid": pmids[holder],
        "event_id": ids[holder],
        "role": pa.array(found.grammar.roles, pa.string()).take(role),
        "entity_id": pa.array(mentions.ids[mention], mask=held >= 0),
        "argument_event_id": pa.array(ids[held], mask=held < 0),
    }
    return EVENTS.of(columns).take(order), ARGUMENTS.of(arguments)


def _order(found: Found) -> Indices:
    """By the places of their triggers, and then by their roles and the places of what fills them."""
    roles, places = found.grammar.roles, list[tuple]()
    for trigger, arguments, _, _, _ in found.events:
        places.append(
            (trigger, [(roles[r], at, places[held] if held >= 0 else ()) for r, at, held in arguments])
        )
    return np.array(sorted(range(len(places)), key=places.__getitem__), np.int64)


def _fillers(found: Found, edges: Edges, texts: Mapping[int, str]) -> list[tuple[str, str]]:
    """The role of each edge, with the words for what fills it."""
    mentions, grammar, nested = found.mentions, found.grammar, np.flatnonzero(edges.held >= 0)
    names = map(grammar.roles.__getitem__, edges.roles.tolist())
    fillers = list(zip(names, map(texts.__getitem__, edges.fillers.tolist()), strict=True))
    held, triggers = edges.held[nested], edges.fillers[nested]
    columns = (
        mentions.types[triggers].tolist(),
        mentions.parses.tags[mentions.heads[triggers]].tolist(),
        found.flags[held, 0].tolist(),
        *np.searchsorted(edges.owners, [held, held + 1]).tolist(),
    )
    # An event comes after those that it holds, so their own fillers are in words already.
    for edge, type, tag, negated, start, stop in zip(nested.tolist(), *columns, strict=True):
        role, word = fillers[edge]
        implied = word.lower() in grammar.negative_words
        fillers[edge] = role, describe(type, word, tag, fillers[start:stop], negated, implied)
    return fillers


def _contents(mentions: Mentions, wanted: Indices, texts: Mapping[int, str]) -> dict[int, str]:
    """What an event's key takes from each of these mentions."""
    parses = mentions.parses
    offsets = parses.starts[mentions.first[wanted]].tolist(), parses.ends[mentions.end[wanted] - 1].tolist()
    columns = wanted.tolist(), *offsets, mentions.types[wanted].tolist()
    return {at: f"{start} {end} {type} {texts[at]}" for at, start, end, type in zip(*columns, strict=True)}


def _keys(found: Found, triggers: Indices, contents: Mapping[int, str]) -> list[str]:
    roles, keys = found.grammar.roles, list[str]()
    columns = found.events, found.mentions.pmids[triggers].tolist(), *found.flags.T.tolist()
    for event, pmid, negated, speculated in zip(*columns, strict=True):
        text = f"{pmid} {negated} {speculated}\n{contents[event.trigger]}"
        for role, at, held in event.arguments:
            text += f"\n{roles[role]} {keys[held] if held >= 0 else contents[at]}"
        keys.append(blake2b(text.encode(), digest_size=10).hexdigest())
    return keys

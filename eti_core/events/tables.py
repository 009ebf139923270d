"""The `events` and `arguments` tables."""

from hashlib import blake2b

import numpy as np
import pyarrow as pa

from eti_core.events.found import Found
from eti_core.events.trees import CAUSE, THEME
from eti_core.events.wording import describe
from eti_core.parses import number_within

EVENTS = pa.schema(
    {
        "pmid": pa.int64(),
        "event_id": pa.int32(),
        "event_key": pa.string(),
        **dict.fromkeys(["trigger_id", "sentence_id"], pa.int32()),
        **dict.fromkeys(["type", "trigger", "theme", "cause"], pa.string()),
        **dict.fromkeys(["negated", "speculated"], pa.bool_()),
        "confidence": pa.float32(),
        "truncated": pa.bool_(),
    }
)
ARGUMENTS = pa.schema(
    {
        "pmid": pa.int64(),
        "event_id": pa.int32(),
        "role": pa.string(),
        **dict.fromkeys(["entity_id", "argument_event_id"], pa.int32()),
    }
)


def event_tables(found: Found) -> tuple[pa.Table, pa.Table]:
    mentions, parses = found.mentions, found.mentions.parses
    triggers = np.array([event.trigger for event in found.events], np.int64)
    order, keys, fillers = _read(found)
    pmids, rows = mentions.pmids[triggers], mentions.sentence_rows[triggers]
    ids = np.empty(len(order), np.int32)
    ids[order] = number_within(pmids[order])

    def joined(name: str) -> list[str | None]:
        return ["; ".join(text for role, text in of_event if role == name) or None for of_event in fillers]

    columns = {
        "pmid": pmids,
        "event_id": ids,
        "event_key": keys,
        "trigger_id": mentions.ids[triggers],
        "sentence_id": parses.sentences["sentence_id"].to_numpy()[rows],
        "type": mentions.types.to_arrow().take(triggers),
        "trigger": parses.texts(mentions.first[triggers], mentions.end[triggers]),
        "theme": joined(THEME),
        "cause": joined(CAUSE),
        "negated": found.flags[:, 0],
        "speculated": found.flags[:, 1],
        "confidence": found.confidence,
        "truncated": np.isin(rows, mentions.sentence_rows[found.truncated]),
    }
    cells = [(event, *argument) for event in order.tolist() for argument in found.events[event].arguments]
    holder, role, mention, held = np.array(cells, np.int64).reshape(-1, 4).T
    arguments = {
        "pmid": pmids[holder],
        "event_id": ids[holder],
        "role": pa.array(found.grammar.roles, pa.string()).take(role),
        "entity_id": pa.array(mentions.ids[mention], mask=held >= 0),
        "argument_event_id": pa.array(ids[held], mask=held < 0),
    }
    return pa.table(columns, EVENTS).take(order), pa.table(arguments, ARGUMENTS)


def _read(found: Found) -> tuple[np.ndarray, list[str], list[list[tuple[str, str]]]]:
    """The order of the events, each one's key, and its roles with the words for what fills them."""
    mentions, parses = found.mentions, found.mentions.parses
    spans, pmids = mentions.spans, mentions.pmids.tolist()
    texts = parses.texts(mentions.first, mentions.end)
    tags = [parses.tags.values[code] for code in parses.tags.codes[mentions.heads].tolist()]
    places: list[tuple] = []
    keys, descriptions, fillers = list[str](), list[str](), list[list[tuple[str, str]]]()

    def content(at: int) -> str:
        return f"{spans[at].start} {spans[at].end} {spans[at].type} {texts[at]}"

    for (trigger, arguments, *_), (negated, speculated) in zip(
        found.events, found.flags.tolist(), strict=True
    ):
        named = [(found.grammar.roles[role], at, held) for role, at, held in arguments]
        places.append((trigger, [(role, at, places[held] if held >= 0 else ()) for role, at, held in named]))
        parts = [f"{role} {keys[held] if held >= 0 else content(at)}" for role, at, held in named]
        whole = "\n".join([f"{pmids[trigger]} {negated} {speculated}", content(trigger), *parts])
        keys.append(blake2b(whole.encode(), digest_size=10).hexdigest())
        fillers.append([(role, descriptions[held] if held >= 0 else texts[at]) for role, at, held in named])
        word, implied = texts[trigger], texts[trigger].lower() in found.grammar.negative_words
        descriptions.append(describe(spans[trigger].type, word, tags[trigger], fillers[-1], negated, implied))
    return np.array(sorted(range(len(places)), key=places.__getitem__), np.int64), keys, fillers

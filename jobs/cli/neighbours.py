"""`eti neighbours`: the words that the embeddings take to be most alike."""

import json
from itertools import islice
from typing import Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.errors import EtiError
from jobs.cli.options import Models


def neighbours(
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word as written, or its stem.")],
    count: Annotated[int, typer.Option(min=1, help="How many to list.")] = 10,
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON.")] = False,
    models: Models = None,
) -> None:
    """List the stems whose vectors are nearest to a word's, by cosine."""
    from eti_core.embeddings.vectors import Embeddings

    embeddings = Embeddings.load(Bundle.open(models))
    stem = _stem(word.strip(), embeddings.vocabulary.entries)
    rows = [
        {"rank": rank, "stem": other, "cosine": round(cosine, 3)}
        for rank, (other, cosine) in enumerate(islice(embeddings.neighbours(stem).items(), count), start=1)
    ]
    if as_json:
        print(json.dumps({"stem": stem, "neighbours": rows}))
        return
    print(f"Nearest to the stem {stem}:")
    for row in rows:
        print("{rank:>5}  {cosine:6.3f}  {stem}".format_map(row))


def _stem(word: str, entries: list[str]) -> str:
    from eti_core.embeddings.vocabulary import PLACEHOLDERS, normalize

    if (stem := normalize(word)) in PLACEHOLDERS:
        raise EtiError(f"{word!r} has no vector of its own, because it does not start with a letter")
    # Stemming a stem can cut it again, as `increas` to `increa`. The more frequent reading is taken.
    if found := next((entry for entry in entries if entry in (stem, word.lower())), None):
        return found
    if not word.isalnum():
        raise EtiError(f"{word!r} has no vector: text is split at spaces and hyphens, so give one part of it")
    stems = len(entries) - len(PLACEHOLDERS)
    raise EtiError(f"{word!r} has no vector: its stem is not among the {stems:,} most frequent")

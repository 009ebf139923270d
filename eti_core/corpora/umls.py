"""Semantic types of English terms, from the UMLS Metathesaurus's `MRCONSO.RRF` and `MRSTY.RRF`."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterator
from pathlib import Path
from typing import TypeVar

from eti_core.errors import EtiError

Term = TypeVar("Term", bound=Hashable)
NAMES, TYPES = "MRCONSO.RRF", "MRSTY.RRF"


def umls_files(folder: Path) -> list[Path]:
    for name in (NAMES, TYPES):
        if not (folder / name).is_file():
            raise EtiError(f"{folder} has no {name}: name the META folder of a UMLS release")
    return [folder / NAMES, folder / TYPES]


def read_semantic_types(
    folder: Path, wanted: Container[Term], normalize: Callable[[str], Term]
) -> dict[Term, list[str]]:
    """The types, such as `T047`, of the wanted terms. The files have millions of rows, and are streamed."""
    names, types = umls_files(folder)
    terms = defaultdict(set)
    for concept, language, *_, name, _, suppressed, _ in _rows(names, columns=18):
        if language == "ENG" and suppressed == "N" and (term := normalize(name)) in wanted:
            terms[concept].add(term)
    found = defaultdict(set)
    for concept, semantic_type, *_ in _rows(types, columns=6):
        for term in terms.get(concept, ()):
            found[term].add(semantic_type)
    return {term: sorted(types) for term, types in found.items()}


def _rows(path: Path, columns: int) -> Iterator[list[str]]:
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):
                *row, _ = line.split("|")
                if len(row) == columns:
                    yield row
                elif line.strip():
                    raise EtiError(f"{path}, line {number}: expected {columns} columns, each ending in `|`")
    except UnicodeDecodeError as error:
        raise EtiError(f"{path} is not UTF-8 text, as a UMLS release is") from error

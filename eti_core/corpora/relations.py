"""The relations that BioRED, BC5CDR and DrugProt label."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eti_core.corpora import drugprot, pubtator
from eti_core.corpora.standoff import AnnotatedText
from eti_core.documents import Mention
from eti_core.errors import EtiError

NOVELTY = {"Novel": True, "No": False}


class End(NamedTuple):
    """One of two related things: a concept with all of its mentions, or in DrugProt one mention."""

    type: str
    id: str | None
    """A CURIE, as in the text's `concepts`. Variants and DrugProt's mentions have none."""
    mentions: tuple[Mention, ...]


class Relation(NamedTuple):
    """`type` is the corpus's own, as `Bind`, `CID` or `INHIBITOR`. In DrugProt the chemical is `first`."""

    type: str
    first: End
    second: End
    novel: bool | None = None


class RelatedText(NamedTuple):
    text: AnnotatedText
    relations: list[Relation]


def read_relations(path: Path) -> list[RelatedText]:
    """Every text of DrugProt's folder, of a PubTator file or of a folder of those."""
    texts = drugprot.read_drugprot(path) if path.is_dir() else []
    related = _of_drugprot(path, texts) if texts else _of_pubtator(path)
    if not any(relations for _, relations in related):
        raise EtiError(f"{path} labels no relations: give BioRED, BC5CDR, DrugProt or a corpus like them")
    return related


def _of_drugprot(folder: Path, texts: list[AnnotatedText]) -> list[RelatedText]:
    ends = {(text.name, m.id): End(m.type, None, (m,)) for text in texts for m in text.entities}
    relations = defaultdict(list)
    for path in sorted(folder.glob("*relations*.tsv"))[:1]:
        for place, (pmid, type, *ids) in drugprot.read_rows(path, r"(\w+)\t(\S+)\tArg1:(\w+)\tArg2:(\w+)\s*"):
            if missing := [id for id in ids if (pmid, id) not in ends]:
                raise EtiError(f"{place}: abstract {pmid} has no entity {missing[0]}")
            relations[pmid].append(Relation(type, ends[pmid, ids[0]], ends[pmid, ids[1]]))
    return [RelatedText(text, relations[text.name]) for text in texts]


def _of_pubtator(path: Path) -> list[RelatedText]:
    texts = pubtator.read_pubtator(path)
    records = (lines for file in pubtator.pubtator_files(path) for lines in pubtator.record_lines(file))
    return [
        RelatedText(text, list(_relations([line.split("\t")[1:] for line in lines.values()])))
        for text, lines in zip(texts, records, strict=True)
    ]


def _relations(rows: list[list[str]]) -> Iterator[Relation]:
    """One that names an identifier which no mention has is passed over."""
    mentions = defaultdict(list)
    for cells in rows:
        if len(cells) > 4 and cells[0].isdecimal() and (type := pubtator.TYPE_OF.get(cells[3])):
            for written in re.split(r"[,;]" if type == "Variant" else r"[,;|+]", cells[4]):
                mentions[_bare(written)].append(Mention(int(cells[0]), int(cells[1]), type))
    for cells in rows:
        if len(cells) > 2 and not cells[0].isdecimal() and all(_bare(id) in mentions for id in cells[1:3]):
            first, second = (_end(id, mentions[_bare(id)]) for id in cells[1:3])
            yield Relation(cells[0], first, second, NOVELTY.get(cells[3].strip()) if cells[3:] else None)


def _end(written: str, mentions: list[Mention]) -> End:
    type = mentions[-1].type
    return End(type, next(pubtator.curies_in(type, written), None), tuple(mentions))


def _bare(written: str) -> str:
    return written.strip().removeprefix("MESH:")

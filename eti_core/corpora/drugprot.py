"""DrugProt: a folder with a table of abstracts, and one of their chemicals and genes."""

import re
from collections.abc import Iterator
from pathlib import Path

from eti_core.corpora.standoff import AnnotatedText
from eti_core.corpora.texts import read_text
from eti_core.documents import Mention
from eti_core.errors import EtiError

TYPES = {"CHEMICAL": "Chemical", "GENE": "Gene", "GENE-Y": "Gene", "GENE-N": "Gene"}


def read_drugprot(folder: Path) -> list[AnnotatedText]:
    """Nothing, if the folder lacks either table. The corpus spells one of them `abstracs`."""
    abstracts, entities = (sorted(folder.glob(f"*{part}*.tsv")) for part in ("abstra", "entities"))
    if not (abstracts and entities):
        return []
    texts = {
        pmid: AnnotatedText(pmid, f"{title}\n{abstract}", [], [])
        for _, (pmid, title, abstract) in read_rows(abstracts[0], r"(\w+)\t(.*)\t(.*)")
    }
    layout = rf"(\w+)\t(\w+)\t({'|'.join(TYPES)})\t(\d+)\t(\d+)\t(.+)"
    for place, (pmid, id, type, start, end, name) in read_rows(entities[0], layout):
        if pmid not in texts or texts[pmid].text[int(start) : int(end)] != name:
            raise EtiError(f"{place}: {abstracts[0].name} does not have {name!r} at these offsets")
        mention = Mention(int(start), int(end), TYPES[type], id)
        texts[pmid].entities.append(mention)
        texts[pmid].concepts[mention] = ()
    return list(texts.values())


def read_rows(path: Path, layout: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    for number, line in enumerate(re.split(r"\r?\n", read_text(path)), start=1):
        if row := re.fullmatch(layout, line):
            yield f"{path}, line {number}", row.groups()
        elif line.strip():
            raise EtiError(f"{path}, line {number} does not have DrugProt's columns")

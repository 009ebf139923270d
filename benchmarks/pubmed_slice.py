"""A slice of PubMed with no gap in its PMIDs, as XML: real texts, with the metadata of other real records."""

import gzip
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from xml.sax.saxutils import escape

from lxml import etree

from etl.readers import read_records
from etl.readers.records import Citation

REPLACED = ("PMID", "ArticleTitle", "VernacularTitle", "Abstract", "OtherAbstract")
NOT_STORED = ("AuthorList", "GrantList", "InvestigatorList", "KeywordList", "History", "ReferenceList")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Slice:
    texts: Sequence[tuple[str, str]]
    """The title and the abstract of each PMID, from 1."""
    moulds: Sequence[Sequence[str]]
    """Real records, each in two halves, between which go a PMID and a text."""

    @classmethod
    def of(cls, abstracts: Sequence[Citation], exports: Iterable[Path], title_only: float) -> "Slice":
        """`title_only` is the share of citations to have no abstract. They repeat other citations' titles."""
        random, texts = Random(0), [(citation.title, citation.abstract) for citation in abstracts]
        titles = [title for title, _ in texts if title]
        texts += [(title, "") for title in random.choices(titles, k=round(len(texts) / (1 / title_only - 1)))]
        random.shuffle(texts)
        return cls(texts, [mould for path in exports for mould in _moulds(path)])

    def record(self, pmid: int, *, revised: bool = False, text_of: int | None = None) -> str:
        """A `revised` one has other metadata. Above the slice, the texts start again."""
        title, abstract = (
            escape(NOT_XML.sub(" ", part)) for part in self.texts[((text_of or pmid) - 1) % len(self.texts)]
        )
        head, tail = self.moulds[(pmid + revised) % len(self.moulds)]
        return (
            f'{head}<PMID Version="1">{pmid}</PMID><Article><ArticleTitle>{title}</ArticleTitle>'
            f"<Abstract><AbstractText>{abstract}</AbstractText></Abstract>{tail}\n"
        )


def read_abstracts(paths: Iterable[Path]) -> Iterator[Citation]:
    for path in paths:
        with path.open("rb") as file:
            yield from (r for r in read_records(path.name, file) if isinstance(r, Citation) and r.abstract)


def publish(path: Path, records: Iterable[str]) -> None:
    """Write a file as NLM does, with its checksum beside it."""
    content = gzip.compress(
        f"<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>\n".encode(), 1, mtime=0
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    path.with_name(f"{path.name}.md5").write_text(f"MD5({path.name})= {hashlib.md5(content).hexdigest()}\n")


def _moulds(export: Path) -> Iterator[Sequence[str]]:
    with gzip.open(export) as file:
        for _, article in etree.iterparse(file, tag="PubmedArticle"):
            etree.strip_elements(article, *REPLACED, *NOT_STORED, "CommentsCorrectionsList", with_tail=False)
            markup = etree.tostring(article, encoding="unicode", with_tail=False)
            yield re.split(r"<Article\b[^>]*>", re.sub(r">\s+<", "><", markup), maxsplit=1)
            article.clear()

"""PubTator files: `PMID|t|title`, `PMID|a|abstract`, and a line with tabs for each mention and relation."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from eti_core.corpora.standoff import AnnotatedText
from eti_core.corpora.texts import read_text
from eti_core.documents import Mention
from eti_core.errors import EtiError

_WRITTEN_TYPES = {
    "Gene": "GeneOrGeneProduct FamilyName",
    "Disease": "DiseaseOrPhenotypicFeature SpecificDisease DiseaseClass Modifier CompositeMention",
    "Chemical": "ChemicalEntity",
    "Species": "OrganismTaxon",
    "Variant": "SequenceVariant DNAMutation ProteinMutation SNP "
    "AcidChange OtherMutation DNAAllele ProteinAllele",
    "CellLine": "",
    "CellType": "",
    "Anatomy": "",
    "Process": "",
}
TYPE_OF = {written: type for type, others in _WRITTEN_TYPES.items() for written in (type, *others.split())}
"""The type in `mentions` of each that the corpora use. Lines of other types are passed over."""

_PASSAGE = re.compile(r"([^|\t]+)\|([ta])\|(.*)")
_SEPARATOR = re.compile(r"[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")
_VARIANT = re.compile(r"dbSNP:rs\d+|\w+:\d+#\S+")
_BARE_NUMBERS = {"Gene": "NCBIGene", "Species": "NCBITaxon"}


class RelationLine(NamedTuple):
    """As BioRED has it: between two identifiers that the record's mentions have."""

    type: str
    first: str
    second: str
    novel: bool


def is_pubtator(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        return bool(_PASSAGE.match(next(filter(str.strip, lines), "")))


def pubtator_files(path: Path) -> list[Path]:
    """The file itself, or those of a folder, as far as they are in this format."""
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [file for file in files if file.is_file() and is_pubtator(file)]


def read_pubtator(path: Path, types: Mapping[str, str] = TYPE_OF) -> list[AnnotatedText]:
    """Each record of a file or a folder. Its text is the title, a line break and the abstract."""
    if not (files := pubtator_files(path)):
        raise EtiError(f"{path} is not in PubTator's format, which starts with a line `PMID|t|title`")
    return [_record(lines, file, types) for file in files for lines in record_lines(file)]


def read_records(path: Path) -> list[AnnotatedText]:
    """The texts of a PubTator file, without their mentions. Any other file is one text, named after it."""
    if is_pubtator(path):
        return read_pubtator(path, types={})
    return [AnnotatedText(path.stem, read_text(path).replace("\r\n", "\n").rstrip(), [], [])]


def format_pubtator(texts: Iterable[AnnotatedText]) -> str:
    return "".join(map(format_record, texts))


def format_record(text: AnnotatedText, relations: Iterable[RelationLine] = ()) -> str:
    """A text's first line is its title. Each tab or further line break is a space, so offsets still hold."""
    name, flat = _SEPARATOR.sub("_", text.name).replace("|", "_"), _SEPARATOR.sub(" ", text.text)
    title = len(text.text.partition("\n")[0])
    lines = [f"{name}|t|{flat[:title]}", f"{name}|a|{flat[title + 1 :]}"]
    for mention in sorted(text.entities):
        start, end, type, _ = mention
        identifiers = ",".join(text.concepts.get(mention, ())) or "-"
        lines.append(f"{name}\t{start}\t{end}\t{flat[start:end]}\t{type}\t{identifiers}")
    for type, first, second, novel in relations:
        lines.append(f"{name}\t{type}\t{first}\t{second}\t{'Novel' if novel else 'No'}")
    return "".join(f"{line}\n" for line in (*lines, ""))


def record_lines(path: Path) -> Iterator[dict[int, str]]:
    """Each record's lines, by number. A full paper has a record for each passage, all with its PMID."""
    lines: dict[int, str] = {}
    for number, line in enumerate(re.split(r"\r?\n", read_text(path)), start=1):
        if lines and (passage := _PASSAGE.match(line)) and passage[2] == "t":
            yield lines
            lines = {}
        if line.strip():
            lines[number] = line
    yield lines


def _record(lines: dict[int, str], path: Path, types: Mapping[str, str]) -> AnnotatedText:
    passages = {number: passage for number, line in lines.items() if (passage := _PASSAGE.match(line))}
    name = next(iter(passages.values()))[1]
    text, concepts = "\n".join(passage[3] for passage in passages.values()), dict[Mention, tuple[str, ...]]()
    for place, (number, line) in enumerate(lines.items()):
        where, (pmid, *cells) = f"{path}, line {number}", line.split("\t")
        if passage := passages.get(number):
            if passage[1] != name or (place == 0) != (passage[2] == "t"):
                raise EtiError(f"{where}: this abstract does not follow a title, `{passage[1]}|t|…`")
        elif pmid != name:
            raise EtiError(f"{where}: expected `{name}|a|` and the whole abstract, or `{name}` and a tab")
        elif len(cells) > 3 and cells[0].isdecimal() and (type := types.get(cells[3])):
            mention = Mention(*_offsets(cells, text, where), type)
            identifiers = *concepts.get(mention, ()), *curies_in(type, cells[4] if len(cells) > 4 else "")
            concepts[mention] = tuple(dict.fromkeys(identifiers))
    return AnnotatedText(name, text, sorted(concepts), [], concepts=concepts)


def _offsets(cells: list[str], text: str, where: str) -> tuple[int, int]:
    if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{cells[0]} {cells[1]}"):
        raise EtiError(f"{where}: a mention needs two offsets, and has {cells[0]!r:.20} and {cells[1]!r:.20}")
    start, end = int(cells[0]), int(cells[1])
    if not text[start:end].strip():
        raise EtiError(f"{where}: the text has nothing at these offsets")
    return start, end


def curies_in(type: str, cell: str) -> Iterator[str]:
    if type == "Variant":  # The corpora's own notations are no CURIEs.
        yield from filter(_VARIANT.fullmatch, cell.split(","))
        return
    for written in re.split(r"[,;|+]", re.sub(r"\(Tax:\d+\)", "", cell)):
        written = written.strip().replace("CVCL_", "CVCL:")
        if ":" in written:
            yield written
        elif written.isdecimal() and type in _BARE_NUMBERS:
            yield f"{_BARE_NUMBERS[type]}:{written}"
        elif re.fullmatch(r"[CD]\d+", written):
            yield f"MESH:{written}"

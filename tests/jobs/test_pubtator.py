"""`eti annotate --format pubtator` and `eti evaluate mentions`."""

import json
import re
from types import SimpleNamespace

import pyarrow as pa
import pytest

from eti_core.bundle import Bundle
from eti_core.parser import Parser
from eti_core.tables import MENTIONS
from eti_core.vocabulary.model import Concept, Vocabulary

NAMES = [
    ("TNF", "Gene", "HGNC:11892"),
    ("breast and\tovarian cancer", "Disease", "MESH:D001943"),
    ("breast and\tovarian cancer", "Disease", "MESH:D010051"),
    ("newmab", "Chemical", None),
]
CORPUS = "9|t|TNF\n9|a|IL6\n9\t0\t3\tTNF\tGene\t21926\n9\t4\t7\tIL6\tGene\t-\n"


@pytest.fixture
def _toy_models(monkeypatch):
    def tables(documents):
        rows = [
            {"pmid": d.pmid, "start_char": at.start(), "end_char": at.end(), "type": type, "concept_id": id}
            for d in documents
            for name, type, id in NAMES
            for at in re.finditer(name, d.text)
        ]
        return {MENTIONS: pa.Table.from_pylist(rows)}

    known = {"NCBIGene:7124": Concept("HGNC:11892", "TNF", "Gene", ())}
    monkeypatch.setattr(Parser, "load", lambda bundle: SimpleNamespace(tables=tables))
    monkeypatch.setattr(Vocabulary, "load", lambda bundle: SimpleNamespace(concept=known.get))
    monkeypatch.setattr(Bundle, "require", lambda bundle, name: None)
    monkeypatch.setattr(Bundle, "has", lambda bundle, name: name != "claims")


@pytest.mark.usefixtures("_toy_models")
def test_records_keep_their_pmids_and_a_plain_text_becomes_one(run_eti, tmp_path):
    (tmp_path / "set.PubTator").write_text(f"{CORPUS}\n3|t|No name\n3|a|\n")
    plain = "On newmab\r\nIt cures\r\nbreast and\tovarian cancer.\r\n"
    (tmp_path / "note.txt").write_bytes(plain.encode("utf-8-sig"))
    (tmp_path / "empty.txt").touch()
    out = tmp_path / "out"
    assert run_eti("annotate", tmp_path, "--out", out, "--format", "pubtator")[1].startswith(
        "Annotated 4 texts"
    )
    assert {path.name: path.read_text() for path in out.iterdir()} == {
        "set.pubtator": "9|t|TNF\n9|a|IL6\n9\t0\t3\tTNF\tGene\tHGNC:11892\n\n3|t|No name\n3|a|\n\n",
        "note.pubtator": "note|t|On newmab\nnote|a|It cures breast and ovarian cancer.\n"
        "note\t3\t9\tnewmab\tChemical\t-\n"
        "note\t19\t44\tbreast and ovarian cancer\tDisease\tMESH:D001943,MESH:D010051\n\n",
        "empty.pubtator": "empty|t|\nempty|a|\n\n",
    }
    run_eti("annotate", out / "set.pubtator", "--out", tmp_path / "again", "--format", "pubtator")
    assert (tmp_path / "again/set.pubtator").read_text() == (out / "set.pubtator").read_text()


@pytest.mark.usefixtures("_toy_models")
def test_another_species_gene_is_right_only_with_orthologs(run_eti, tmp_path):
    (tmp_path / "set.txt").write_text(CORPUS)
    (tmp_path / "homologene.data").write_text("496\t9606\t7124\n496\t10090\t21926\n")
    command = "evaluate", "mentions", "--corpus", tmp_path / "set.txt"
    _, out, error = run_eti(*command, "--predictions", tmp_path / "found")
    assert (json.loads(out)["mentions"]["recall"], json.loads(out)["concepts"]["f"]) == (50, 0)
    assert "Without --orthologs" in error
    assert "HGNC:11892" in (tmp_path / "found/set.pubtator").read_text()
    _, out, error = run_eti(*command, "--orthologs", tmp_path / "homologene.data")
    assert (json.loads(out)["concepts"]["by_type"]["Gene"]["f"], error) == (100, "")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("annotate a.pubtator --format pubtator --out .", "would be overwritten"),
        ("annotate . --format pubtator --out out", "would both be written to out/a.pubtator"),
        ("annotate empty --format pubtator --out out", "no .txt file and no PubTator file"),
        ("annotate a.txt --format pubtator --out out --gold-entities", "leave out --gold-entities"),
        ("evaluate mentions --corpus a.pubtator --predictions .", "would be overwritten"),
        ("evaluate mentions --corpus a.txt", "is not in PubTator's format"),
        ("evaluate mentions --corpus empty", "is not in PubTator's format"),
        ("evaluate mentions --corpus bare", "has no gold mention"),
        ("evaluate mentions --corpus a.pubtator --orthologs a.txt", "is not a whole HomoloGene"),
    ],
)
def test_a_mistake_gets_one_line(run_eti, tmp_path, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for name, content in {"a.pubtator": CORPUS, "a.txt": "Prose.", "bare": "1|t|T\n"}.items():
        (tmp_path / name).write_text(content)
    status, _, error = run_eti(*command.split())
    assert (status, error.count("\n"), (tmp_path / "a.pubtator").read_text()) == (1, 1, CORPUS)
    assert message in error


def test_the_scores_are_those_of_the_independent_scorer(run_eti, shared, orthologs, score_knowledge):
    corpus = shared / "data/concepts/biored/Dev.PubTator"
    scores = json.loads(run_eti("evaluate", "mentions", "--corpus", corpus, *orthologs)[1])
    ours = {measure: overall["f"] for measure, overall in scores.items()}
    ours |= {f"{m} {type}": of_type["f"] for m in scores for type, of_type in scores[m]["by_type"].items()}
    theirs = score_knowledge(corpus)
    assert ours == pytest.approx(
        {name: f for name, f in theirs.items() if name.split()[0] in scores}, abs=0.01
    )

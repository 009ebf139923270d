import json
import random
import shutil

import pytest

from eti_core.reproduction.triggers import published
from jobs.cli import main

VERBS = {"inhibits": "Negative_regulation", "binds": "Binding", "resembles": None}
GENES = ["VEGF", "EGFR", "STAT3", "TP53", "KRAS", "MYC"]


def write_split(folder, numbers, verbs):
    folder.mkdir(parents=True)
    for number in numbers:
        text, entities, triggers, draw = "", "", "", random.Random(number)
        for place, verb in enumerate(draw.sample(sorted(verbs), len(verbs))):
            first, second = draw.sample(GENES, 2)
            start = len(text) + len(first) + 1
            entities += f"T{place}\tGene_or_gene_product {len(text)} {start - 1}\t{first}\n"
            if verbs[verb]:
                triggers += f"T1{place}\t{verbs[verb]} {start} {start + len(verb)}\t{verb}\n"
            text += f"{first} {verb} {second}. "
        for suffix, content in {"txt": text, "a1": entities, "a2": triggers}.items():
            (folder / f"PMID-{number}.{suffix}").write_text(content)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Only the general vectors know the test's two new verbs, and nothing foretells its `resembles`."""
    folder = tmp_path_factory.mktemp("data")
    write_split(folder / "mlee/train", range(1, 6), VERBS)
    write_split(folder / "mlee/devel", range(6, 9), VERBS)
    new = {"resembles": "Binding", "contains": "Binding", "includes": "Negative_regulation"}
    write_split(folder / "mlee/test", range(9, 12), VERBS | new)
    abstract = "A kinase inhibits proteolysis, and a ligand binds after hydrolysis."
    records = (json.dumps({"pmid": pmid, "title": "", "abstract": abstract}) for pmid in range(10, 32))
    (folder / "abstracts.jsonl").write_text("\n".join(records))
    (folder / "glove.txt").write_text(
        "inhibits 1 0\nbinds 0 1\nresembles -1 -1\nincludes 1 0\ncontains 0 1\n"
    )
    return folder


def everything(data):
    return [
        *("reproduce", "triggers", "--out", data / "out", "--corpus", data / "mlee", "--epochs", 1),
        *("--abstracts", data / "abstracts.jsonl"),
        *("--general-vectors", data / "glove.txt", "--general-name", "Web | <b>vectors"),
    ]


@pytest.fixture(scope="module")
def out(data):
    with pytest.raises(SystemExit, match="0"):
        main(list(map(str, everything(data))))
    return data / "out"


def test_every_system_is_scored_on_the_test_corpus_beside_the_paper(out):
    results, page = json.loads((out / "triggers.json").read_text()), (out / "triggers.md").read_text()

    assert results["documents"] == {"train": 8, "test": 3}
    scores = {name: system["word"]["f"] for name, system in results["systems"].items()}
    assert scores.keys() == published.SCORES.keys()
    assert [name for name, f in scores.items() if f >= 88.89] == ["general"]
    for row in results["comparisons"]:
        assert row["word"]["value"] == pytest.approx(scores[row["system"]] - scores[row["against"]], abs=0.02)
    assert results["systems"]["averaging"]["kernel_weights"] == {"context": 0.5, "embedding": 0.5}
    assert (results["medline"]["abstracts"], results["medline"]["left_out"]) == (20, 2)
    assert "| MKL, general vectors | 80.00 | 100.00 | 88.89 | 88.89 | 82.60 | 70.50 | 76.07 |" in page
    assert "from Medline's vectors over general ones: **reversed**" in page
    assert r"| Web \| \<b\>vectors |" in page
    assert "Not run" not in page
    assert [path.read_bytes()[1:4] for path in out.glob("triggers-*")] == [b"PNG", b"PNG"]


def test_a_repeated_command_runs_only_what_is_missing_and_writes_the_same(data, out, run_eti):
    before = {path: path.read_bytes() for path in out.glob("triggers*")}
    shutil.rmtree(next(out.glob(".steps/training-and-testing-mkl-lda-*")))

    assert run_eti(*everything(data))[::2] == (0, "Training and testing MKL, LDA…\n")
    assert {path: path.read_bytes() for path in before} == before


def test_tables_without_their_input_say_so(data, out, run_eti, tmp_path):
    run_eti("reproduce", "triggers", "--out", tmp_path, "--corpus", data / "mlee", "--steps", out / ".steps")
    sections = (tmp_path / "triggers.md").read_text().split("\n## ")
    assert [s[:7] for s in sections if "**Not run**" in s] == ["Table 6", "Table 7", "Table 8", "Table 9"]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda mlee: shutil.rmtree(mlee / "devel"), "has no folders train, devel and test"),
        (lambda mlee: [path.unlink() for path in mlee.glob("test/*.a2")], "needs gold entities and triggers"),
        (
            lambda mlee: shutil.copytree(mlee / "devel", mlee / "test", dirs_exist_ok=True),
            "repeats a training text, PMID-6",
        ),
    ],
)
def test_a_corpus_that_cannot_give_a_fair_score_is_refused(data, run_eti, tmp_path, spoil, message):
    spoil(shutil.copytree(data / "mlee", tmp_path / "mlee"))
    status, _, error = run_eti("reproduce", "triggers", "--out", tmp_path, "--corpus", tmp_path / "mlee")
    assert (status, message in error.splitlines()[-1]) == (1, True)

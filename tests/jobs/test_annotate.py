import conllu
import pytest

TEXT = "VEGF induces angiogenesis.\nHowever, mice died."


@pytest.fixture
def texts(tmp_path):
    folder = tmp_path / "my texts"
    folder.mkdir()
    (folder / "a.b.txt").write_text(TEXT, encoding="utf-8-sig")
    (folder / "empty.txt").touch()
    return folder


def test_standoff(run_eti, texts, tmp_path):
    assert run_eti("annotate", texts, "--out", tmp_path)[0] == 0
    assert (
        tmp_path / "a.b.a1"
    ).read_text() == "T1\tGene_or_gene_product 0 4\tVEGF\nT2\tOrganism 36 40\tmice\n"
    assert "T4\tBlood_vessel_development 13 25\tangiogenesis\n" in (tmp_path / "a.b.a2").read_text()
    assert (tmp_path / "empty.a2").read_text() == ""


def test_pipe(run_eti, texts, tmp_path):
    run_eti("annotate", texts, "--out", tmp_path, "--format", "pipe")
    assert (tmp_path / "a.b.pipe").read_text().split("|")[:2] == ["Explicit", "27..34"]


def test_conllu(run_eti, texts, tmp_path):
    run_eti("annotate", texts, "--out", tmp_path, "--format", "conllu")
    first, second = conllu.parse((tmp_path / "a.b.conllu").read_text())
    assert [(word["form"], word["head"]) for word in first] == [
        ("VEGF", 2),
        ("induces", 0),
        ("angiogenesis", 2),
        (".", 2),
    ]
    assert second[0]["misc"] == {"SpaceAfter": "No", "TokenRange": "27:34"}


def test_gold_entities_of_any_type_keep_their_ids_and_offsets(run_eti, texts, tmp_path):
    status, _, error = run_eti("annotate", texts, "--out", tmp_path, "--gold-entities")
    assert (status, "a.b.txt has none" in error) == (1, True)

    given = "T2\tProtein 0 3\tVEG\nT9\tOdd 13 34\tangiogenesis. However\n"
    (texts / "a.b.a1").write_text(given)
    (texts / "empty.a1").touch()
    assert run_eti("annotate", texts, "--out", tmp_path, "--gold-entities")[0] == 0
    assert (tmp_path / "a.b.a1").read_text() == given
    assert (tmp_path / "a.b.a2").read_text().startswith("T1\tPositive_regulation 5 12\tinduces\n")


def test_gold_entities_come_from_brat_too(run_eti, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "a.ann").write_text("T1\tUp 5 12\tinduces\nT2\tProtein 0 4\tVEGF\nE1\tUp:T1 Cause:T2\n")
    assert run_eti("annotate", tmp_path, "--out", tmp_path / "out", "--gold-entities")[0] == 0
    assert (tmp_path / "out" / "a.a1").read_text() == "T2\tProtein 0 4\tVEGF\n"


def test_gold_files_are_never_overwritten(run_eti, texts):
    (texts / "a.b.a2").write_text("gold")
    status, _, error = run_eti("annotate", texts, "--out", texts)
    assert (status, "name another folder" in error, (texts / "a.b.a2").read_text()) == (1, True, "gold")


def test_a_wrong_bundle_gets_one_line(run_eti, texts, tmp_path):
    result = run_eti("annotate", texts, "--out", tmp_path, "--models", texts)
    assert result == (1, "", f"eti: {texts} is not a model bundle: it has no manifest.json\n")

import pytest

from eti_core.bundle import Bundle

SENTENCE = (
    "# newpar\n1|{}|_|_|NN|_|2|nsubj|_|_\n2|binds|bind|_|VBZ|_|0|root|_|_\n3|DNA|dna|_|NN|_|2|dobj|_|_\n\n"
)


@pytest.fixture
def corpora(tmp_path):
    for name in ("treebank", "tags"):
        (tmp_path / name).mkdir()
    sentences = "".join(map(SENTENCE.format, ["Sp1", "Myc", "Fos"]))
    (tmp_path / "treebank" / "toy.conllu").write_text(sentences.replace("|", "\t"))
    (tmp_path / "tags" / "train.tsv").write_text("Zorblatin\tNN\nacts\tVBZ\nalas\tNOVEL\n")
    return "--corpus", tmp_path / "treebank", "--tags", tmp_path / "tags"


def test_resuming_changes_the_weights_and_keeps_vectors_lemmas_and_credits(run_eti, corpora, tmp_path):
    out = tmp_path / "bundle"
    status, _, error = run_eti("train", "parser", "--resume", *corpora, "--steps", 2, "--out", out)
    assert status == 0, error
    old, new = Bundle.open().models["parser"], Bundle.open(out).models["parser"]
    changed = {name for name in old.checksums if old.checksums[name] != new.checksums[name]}
    assert "spacy/tok2vec/model" in changed and not changed & {"spacy/vocab/vectors", "lemmas.json"}
    assert new.training_data[:-2] == old.training_data
    assert [source["name"] for source in new.training_data[-2:]] == ["treebank", "tags"]
    assert "Zorblatin" not in (out / "parser/spacy/vocab/strings.json").read_text()


def test_an_adopted_pipeline_is_not_trained(run_eti, corpora, tmp_path):
    status, _, error = run_eti("train", "parser", "--parser", "x", *corpora, "--out", tmp_path / "bundle")
    assert (status, "cannot go with --tags or --resume" in error) == (1, True)


def test_a_treebank_with_too_few_arcs_for_a_new_parser_is_refused(run_eti, corpora, tmp_path):
    status, _, error = run_eti("train", "parser", *corpora, "--steps", 2, "--out", tmp_path / "bundle")
    assert (status, "needs 30 words that come before their heads" in error) == (1, True), error

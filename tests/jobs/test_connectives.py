import json

import pytest

from eti_core.bundle import Bundle
from eti_core.discourse.connectives.model import ConnectiveModel
from eti_core.documents import Document
from eti_core.parser import Parser
from jobs.cli import evaluate, train_connectives

SENTENCES = "The {} grew in serum. However, the {} died.\n"
NOUNS = ["cells", "tumours", "mice", "clones", "embryos", "colonies"]


@pytest.fixture
def corpus(tmp_path):
    folder = tmp_path / "notes"
    for part in ("GeniaRaw", "GeniaAnn"):
        (folder / part).mkdir(parents=True)
    for name, noun in [("first", "rats"), ("second", "larvae")]:
        text = "".join(SENTENCES.format(noun, other) for other in NOUNS)
        starts = [start for start in range(len(text)) if text.startswith("However", start)]
        (folder / f"GeniaRaw/{name}.txt").write_text(text)
        (folder / f"GeniaAnn/{name}.txt").write_text("".join(f"Explicit|{s}..{s + 7}|\n" for s in starts))
    return folder


def test_a_trained_model_is_saved_scored_and_used(corpus, tmp_path, capsys):
    out, predictions = tmp_path / "bundle", tmp_path / "held/out"
    unmarked = tmp_path / "unmarked"
    for name, content in [("GeniaRaw/a.txt", "Rats and mice grew."), ("GeniaAnn/a.txt", "")]:
        (unmarked / name).parent.mkdir(parents=True)
        (unmarked / name).write_text(content)
    train_connectives.train([corpus, unmarked], out)
    capsys.readouterr()
    evaluate.connectives(corpus, predictions, models=out, record=True, jobs=1)

    scores, bundle = json.loads(capsys.readouterr().out), Bundle.open(out)
    assert (scores["token"], scores["span"]) == (1, 1)
    for gold in (corpus / "GeniaAnn").iterdir():
        assert (predictions / f"{gold.stem}.pipe").read_text().replace("|" * 25, "|") == gold.read_text()
    assert bundle.models["connectives"].scores == {"notes, 2-fold cross-validation": scores}
    assert bundle.models["connectives"].trained_with.keys() == {"parser", "names"}

    parses = Parser.load(bundle).parse([Document(7, "Yeast thrived. However, the worms starved.")])
    assert ConnectiveModel.load(bundle).predict(parses)["text"].to_pylist() == ["However"]


def test_a_source_corpus_teaches_what_the_own_one_lacks(corpus, tmp_path, run_eti, shipped_parser):
    source, out, sentence = tmp_path / "gdtb", tmp_path / "bundle", "We left because it rained . "
    rows = "".join(f"Explicit|{start + 8}..{start + 15}|\n" for start in range(0, 1000, len(sentence)))
    for name, content in [("raw/a", sentence * 36), ("gold/a", rows)]:
        (source / name).parent.mkdir(parents=True)
        (source / name).write_text(content)

    options = ["--source", source, "--source-weight", 0.5, "--augment"]
    assert run_eti("train", "connectives", "--corpus", corpus, "--out", out, *options)[0] == 0

    bundle = Bundle.open(out)
    entry = bundle.models["connectives"]
    assert [data["name"] for data in entry.training_data] == ["notes", "GDTB"]
    assert entry.details["settings"]["adaptation"] == {"source_weight": 0.5, "prune": False, "augment": True}
    parses = shipped_parser.parse([Document(0, "We left because it snowed. However, the rats died.")])
    assert ConnectiveModel.load(bundle).predict(parses)["text"].to_pylist() == ["because", "However"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prune"], "add --source"),
        (["--source", ".", "--source-weight", "0"], "above 0"),
        (["--source", ".", "--source-weight", "nan"], "above 0"),
        (["--source", "."], "repeats an article"),
    ],
)
def test_adaptation_that_makes_no_sense_is_refused(corpus, run_eti, monkeypatch, options, message):
    monkeypatch.chdir(corpus)
    status, _, error = run_eti("evaluate", "connectives", "--corpus", corpus, *options)
    assert status == 1 and message in error


def test_phrase_features_are_compared_with_a_treebank(tmp_path, capsys):
    words = [
        ("The", "DT", 2, "det"),
        ("cells", "NNS", 3, "nsubj"),
        ("died", "VBD", 0, "root"),
        (".", ".", 3, "punct"),
    ]
    rows = (
        f"{n}\t{w}\t{w}\t_\t{tag}\t_\t{head}\t{role}\t_\t_\n"
        for n, (w, tag, head, role) in enumerate(words, 1)
    )
    (tmp_path / "a.conllu").write_text("".join(rows))
    (tmp_path / "a.tree").write_text("( (FRAG (NP (DT The) (NNS cells)) (VP (VBD died)) (. .)) )")

    evaluate.phrases(tmp_path)

    # The rules put the stop in an S.
    assert json.loads(capsys.readouterr().out) == {"words": 4, "parent": 0.75, "left_sibling": 1}

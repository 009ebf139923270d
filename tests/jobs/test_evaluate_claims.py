"""`eti evaluate claims`, and the claims in `eti annotate --format pubtator`. A stand-in makes them."""

import json
import random
from itertools import combinations, groupby
from types import SimpleNamespace

import pytest

from eti_core.bundle import Bundle
from eti_core.claims.by_abstract import ClaimedText, format_claimed
from eti_core.claims.claim import Claim, claim_table
from eti_core.claims.evaluation import score_claims
from eti_core.claims.model import ClaimModel
from eti_core.corpora.relations import read_relations
from eti_core.names.evaluation import Genes
from eti_core.vocabulary.model import Concept

TNF, AKT1, AKT, ASPIRIN, GOUT = "HGNC:11892", "HGNC:391", "FPLX:AKT", "MESH:D001241", "MESH:D006073"
TYPES = {TNF: "Gene", AKT1: "Gene", AKT: "Gene", ASPIRIN: "Chemical", GOUT: "Disease", None: "Chemical"}
KNOWN = {"NCBIGene:7124": Concept(TNF, "TNF", "Gene", ()), AKT1: Concept(AKT1, "AKT1", "Gene", (AKT,))}
TEXT = (
    "9|t|Aspirin lowers TNF\n9|a|AKT1 in gout\n9\t0\t7\tAspirin\tChemical\tD001241\n"
    f"9\t15\t18\tTNF\tGene\t7124\n9\t19\t23\tAKT1\tGene\t{AKT1}\n9\t27\t31\tgout\tDisease\tD006073\n"
)
BIORED = TEXT + (
    "9\tNegative_Correlation\tD001241\t7124\tNovel\n"
    f"9\tAssociation\t{AKT1}\tD006073\tNo\n9\tBind\t{AKT1}\t7124\tNo\n9\tAssociation\t7124\tD006073\tNo\n"
)
KINDS = [("regulates", 1), ("regulates", -1), ("binds", 0), ("causes", 1), ("associated_with", 0)]


def claim(subject, predicate, sign, object, confidence, **flags):
    ends = {"subject_id": subject, "subject_type": TYPES[subject]}
    ends |= {"object_id": object, "object_type": TYPES[object]}
    rest = {"predicate": predicate, "sign": sign, "confidence": confidence, "negated": False, "novel": False}
    return ends | rest | flags


CLAIMS = [
    claim(ASPIRIN, "regulates", -1, TNF, 0.95),
    claim(TNF, "regulates", 1, ASPIRIN, 0.3, novel=True),
    claim(AKT, "causes", 1, GOUT, 0.75, novel=True),
    claim(ASPIRIN, "causes", 1, GOUT, 0.55),
    claim(AKT1, "binds", 0, TNF, 0.99, negated=True),
    claim(None, "treats", -1, GOUT, 0.99),
    claim(TNF, "binds", 0, TNF, 0.99),
]


def scored(tmp_path, corpus, claims):
    (tmp_path / "corpus").write_text(corpus)
    [gold] = read_relations(tmp_path / "corpus")
    return score_claims([([gold], [ClaimedText(gold.text, [], claims)])], Genes(KNOWN.get))


def test_pairs_their_types_and_their_novelty(tmp_path):
    scores = scored(tmp_path, BIORED, CLAIMS)
    assert scores["pairs"] == {
        "precision": 66.67,
        "recall": 50,
        "f": 57.14,
        "by_threshold": {
            "0.5": {"precision": 66.67, "recall": 50, "f": 57.14},
            "0.7": {"precision": 100, "recall": 50, "f": 66.67},
            "0.9": {"precision": 100, "recall": 25, "f": 40},
        },
        "calibration_error": pytest.approx((0.05 + 0.25 + 0.55) / 3, abs=1e-4),
    }
    assert (scores["typed"]["precision"], scores["typed"]["recall"]) == (33.33, 25)
    assert scores["novel"] == {"accuracy": 50, "pairs": 2}


def test_only_a_chemical_that_causes_a_disease_counts_for_bc5cdr(tmp_path):
    scores = scored(tmp_path, f"{TEXT}9\tCID\tD001241\tD006073\n", CLAIMS)
    assert (list(scores), scores["causes"]["f"]) == (["causes"], 100)


def test_finding_nothing_scores_nothing(tmp_path):
    assert {name: s["f"] for name, s in scored(tmp_path, BIORED, []).items()} == {"pairs": 0, "typed": 0}


def test_a_pair_has_one_line_and_a_denial_has_none(tmp_path):
    (tmp_path / "corpus").write_text(BIORED)
    [gold] = read_relations(tmp_path / "corpus")
    assert format_claimed([ClaimedText(gold.text, [], CLAIMS)]).splitlines()[6:] == [
        f"9\tNegative_Correlation\t{ASPIRIN}\t{TNF}\tNovel",
        f"9\tPositive_Correlation\t{AKT}\t{GOUT}\tNovel",
        f"9\tPositive_Correlation\t{ASPIRIN}\t{GOUT}\tNo",
        "",
    ]


def guess(evidence):
    """Any two mentions of a sentence have a claim, which depends on their names alone."""
    claims = []
    for _, mentions in groupby(evidence.mentions, lambda mention: (mention.pmid, mention.sentence_id)):
        for subject, object in combinations(mentions, 2):
            draw = random.Random(f"{subject.name} {object.name} {object.id}")
            flags = {"negated": len(subject.name) % 5 == 0, "novel": draw.random() < 0.5}
            claims.append(Claim(subject, *draw.choice(KINDS), object, draw.random(), **flags))
    return claim_table(claims)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """The shipped bundle, with the stand-in for its model of claims."""
    bundle = Bundle.for_training(tmp_path_factory.mktemp("models"))
    bundle.with_model("claims", lambda folder: None, feature_version=1, depends_on=["events"])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ClaimModel, "load", lambda bundle: SimpleNamespace(predict=guess))
        yield bundle.path


def test_what_is_annotated_reads_back_as_a_corpus_that_scores_in_full(run_eti, models, tmp_path):
    (tmp_path / "a.txt").write_text("Aspirin lowers TNF in gout.\nImatinib helps BRAF V600E in melanoma.")
    run_eti("annotate", tmp_path / "a.txt", "--format", "pubtator", "--out", tmp_path, "--models", models)
    [record] = read_relations(corpus := tmp_path / "a.pubtator")
    lines = [line for line in corpus.read_text().splitlines() if line.endswith(("\tNovel", "\tNo"))]
    assert len(record.relations) == len(lines)
    assert {ASPIRIN, TNF, "HGNC:1097#p.V600E"} <= {end.id for r in record.relations for end in r[1:3]}

    options = "--models", models, "--predictions", tmp_path / "found", "--record"
    status, out, error = run_eti("evaluate", "claims", "--corpus", corpus, *options)
    assert (status, error) == (0, "")
    scores = json.loads(out)
    assert (scores["pairs"]["f"], scores["typed"]["f"], scores["novel"]["accuracy"]) == (100, 100, 100)
    assert (tmp_path / "found/a.pubtator").read_text() == corpus.read_text()
    assert list(Bundle.open(models).models["claims"].scores.values()) == [scores]


def test_a_stale_model_is_announced_and_mentions_are_still_written(run_eti, models, tmp_path, monkeypatch):
    monkeypatch.setattr(Bundle, "stale", lambda bundle: ["claims"])
    (tmp_path / "a.txt").write_text(BIORED)
    arguments = tmp_path / "a.txt", "--models", models
    status, _, error = run_eti("annotate", *arguments, "--format", "pubtator", "--out", tmp_path)
    assert (status, "so no claims are found: run `eti train claims` again" in error) == (0, True)
    assert TNF in (written := (tmp_path / "a.pubtator").read_text()) and "\tNo" not in written
    status, _, error = run_eti("evaluate", "claims", "--corpus", *arguments)
    assert (status, error.count("\n"), "run `eti train claims` again" in error) == (1, 1, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.pubtator --predictions .", "would be overwritten"),
        ("prose.txt", "is not in PubTator's format"),
        ("empty", "is not in PubTator's format"),
        ("mentions.txt", "labels no relations"),
        ("species.txt", "has no relation of genes, diseases or chemicals"),
        ("a.pubtator --orthologs prose.txt", "is not a whole HomoloGene"),
    ],
)
def test_a_mistake_gets_one_line(run_eti, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    species = f"{TEXT}9\t8\t14\tlowers\tSpecies\t9606\n9\tAssociation\t9606\t7124\tNo\n"
    files = {"a.pubtator": BIORED, "prose.txt": "Prose.", "mentions.txt": TEXT, "species.txt": species}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    status, _, error = run_eti("evaluate", "claims", "--corpus", *arguments.split())
    assert (status, error.count("\n"), (tmp_path / "a.pubtator").read_text()) == (1, 1, BIORED)
    assert message in error


def biored(corpora, folder):
    return corpora / "biored/Dev.PubTator"


def some_of_bc5cdr(corpora, folder):
    records = (corpora / "bc5cdr/CDR_DevelopmentSet.PubTator.txt").read_text().split("\n\n")
    (folder / "some.txt").write_text("\n\n".join(records[:30]))
    return folder / "some.txt"


def some_of_drugprot(corpora, folder):
    tables = {path.name: path.read_text().split("\n") for path in (corpora / "drugprot/training").iterdir()}
    pmids = {line.partition("\t")[0] for line in tables["drugprot_training_abstracs.tsv"][:40]}
    for name, lines in tables.items():
        (folder / name).write_text("\n".join(line for line in lines if line.partition("\t")[0] in pmids))
    return folder


@pytest.mark.parametrize(
    ("make", "measures"),
    [(biored, ["pairs", "typed"]), (some_of_bc5cdr, ["causes"]), (some_of_drugprot, ["signed"])],
)
def test_the_scores_are_those_of_the_independent_scorer(
    run_eti, shared, orthologs, score_knowledge, models, tmp_path, make, measures
):
    corpus = make(shared / "data/concepts", tmp_path)
    ours = json.loads(run_eti("evaluate", "claims", "--corpus", corpus, "--models", models, *orthologs)[1])
    theirs = score_knowledge(corpus, models)
    assert all(theirs[name] for name in measures)
    assert [ours[name]["f"] for name in measures] == pytest.approx([theirs[n] for n in measures], abs=0.01)

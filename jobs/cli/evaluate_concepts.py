"""`eti evaluate mentions` and `eti evaluate claims`, which score by identifier."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eti_core.errors import EtiError
from jobs.cli.options import Models, Predictions, Record, file_or_folder, report_notices
from jobs.cli.predictions import pubtator_names
from jobs.cli.scoring import Scoring

if TYPE_CHECKING:
    from eti_core.corpora.standoff import AnnotatedText
    from eti_core.names.evaluation import Genes

Orthologs = Annotated[
    list[Path] | None,
    typer.Option(
        metavar="FILE",
        exists=True,
        dir_okay=False,
        help="HomoloGene, gene_info or HGNC's file, to map other species' genes. Can be repeated.",
    ),
]


def mentions(
    corpus: Annotated[Path, file_or_folder("--corpus", "A PubTator file, or a folder of them.")],
    orthologs: Orthologs = None,
    predictions: Predictions = None,
    models: Models = None,
    record: Record = False,
) -> None:
    """Score mentions by exact offsets and type, and each abstract's identifiers, on a PubTator corpus."""
    from eti_core.annotation import Annotator
    from eti_core.corpora.orthologs import read_orthologs
    from eti_core.corpora.pubtator import format_pubtator, pubtator_files, read_pubtator
    from eti_core.names.evaluation import SCORED_TYPES, Genes, score_concepts
    from eti_core.vocabulary.model import Vocabulary

    parts = {path: read_pubtator(path, SCORED_TYPES) for path in pubtator_files(corpus) or [corpus]}
    gold = [text for texts in parts.values() for text in texts]
    if not any(text.entities for text in gold):
        raise EtiError(f"{corpus} has no gold mention to score against")
    names = pubtator_names(list(parts), predictions) if predictions else {}
    tables = list(map(read_orthologs, orthologs or []))
    scoring = Scoring(corpus, predictions, models, record)
    genes, annotator = Genes(Vocabulary.load(scoring.bundle).concept, tables), Annotator(scoring.bundle)
    found = {path: annotator.concepts(texts) for path, texts in parts.items()}
    _warn_of_unmapped(gold, genes, "`concepts` is")
    scores = score_concepts(gold, [text for texts in found.values() for text in texts], genes)
    files = {name: format_pubtator(found[path]) for path, name in names.items()}
    scoring.report("names", "mentions", scores, files)


def claims(
    corpus: Annotated[
        Path,
        file_or_folder("--corpus", "A PubTator file, a folder of them, or a folder of DrugProt."),
    ],
    orthologs: Orthologs = None,
    predictions: Predictions = None,
    models: Models = None,
    record: Record = False,
) -> None:
    """Score claims against the relations of BioRED, BC5CDR or DrugProt, from their raw text."""
    from eti_core.annotation import Annotator
    from eti_core.claims.by_abstract import format_claimed
    from eti_core.claims.evaluation import is_scored, score_claims
    from eti_core.corpora.orthologs import read_orthologs
    from eti_core.corpora.pubtator import pubtator_files
    from eti_core.corpora.relations import read_relations
    from eti_core.names.evaluation import Genes
    from eti_core.vocabulary.model import Vocabulary

    parts = {path: read_relations(path) for path in pubtator_files(corpus) or [corpus.resolve()]}
    for path, texts in parts.items():
        if not any(is_scored(relation) for text in texts for relation in text.relations):
            raise EtiError(f"{path} has no relation of genes, diseases or chemicals that can be scored")
    names = pubtator_names(list(parts), predictions) if predictions else {}
    tables = list(map(read_orthologs, orthologs or []))
    scoring = Scoring(corpus, predictions, models, record)
    scoring.bundle.require("claims")
    report_notices(scoring.bundle)
    genes, annotator = Genes(Vocabulary.load(scoring.bundle).concept, tables), Annotator(scoring.bundle)
    found = {path: annotator.claims([gold.text for gold in texts]) for path, texts in parts.items()}
    _warn_of_unmapped([gold.text for texts in parts.values() for gold in texts], genes, "the scores are")
    scores = score_claims(zip(parts.values(), found.values(), strict=True), genes)
    files = {name: format_claimed(found[path]) for path, name in names.items()}
    scoring.report("claims", "claims", scores, files)


def _warn_of_unmapped(gold: Sequence["AnnotatedText"], genes: "Genes", what_is: str) -> None:
    from eti_core.names.evaluation import unmapped_genes

    if not genes.orthologs and (unmapped := unmapped_genes(gold, genes)):
        print(
            f"{len(unmapped):,} of the corpus's genes have no HGNC identifier. Without --orthologs, a human "
            f"gene that is found for another species' counts as wrong, so {what_is} too low.",
            file=sys.stderr,
        )

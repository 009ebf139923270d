"""Commands that train and evaluate the connective model."""

from typing import TYPE_CHECKING, Annotated

import typer

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from eti_core.documents import Document
from jobs.cli.options import (
    BundleOut,
    Corpora,
    Corpus,
    Models,
    Predictions,
    Record,
    report_scores,
    report_trained,
)

if TYPE_CHECKING:
    from eti_core.parses import Parses


Jobs = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many processes to use, if not one for each core.")
]


def train(corpora: Corpora, out: BundleOut, models: Models = None) -> None:
    """Train the connective CRF on corpora laid out as BioDRB is."""
    from eti_core.connectives.likelihood import Settings
    from eti_core.connectives.model import MODEL, ConnectiveModel
    from eti_core.corpora.pipe import read_biodrb

    articles = [article for corpus in corpora for article in read_biodrb(corpus)]
    bundle, settings = Bundle.for_training(out, models), Settings()
    parses = _parse(bundle, [article.text for article in articles])
    model = ConnectiveModel.fit(parses, [article.connectives for article in articles], settings)
    report_trained(model.save(bundle, [identify(corpus) for corpus in corpora], settings), MODEL)


def evaluate(
    corpus: Corpus, predictions: Predictions = None, models: Models = None, record: Record = False
) -> None:
    """Cross-validate the recipe of `eti train connectives` by article, in 12 folds."""
    from eti_core.connectives.likelihood import Settings
    from eti_core.connectives.evaluation import make_folds, predict_held_out, score
    from eti_core.connectives.model import MODEL
    from eti_core.corpora.pipe import connectives_of, format_pipe, read_biodrb
    from eti_core.progress import progress

    articles, bundle = read_biodrb(corpus), Bundle.open(models)
    folds = make_folds(len(articles))
    if predictions:
        predictions.mkdir(parents=True, exist_ok=True)
    parses = _parse(bundle, [article.text for article in articles])
    tables = [
        table
        for fold in progress(folds, "Cross-validating")
        for table in predict_held_out(parses, articles, fold, Settings())
    ]
    if predictions:
        for article, table in zip(articles, tables, strict=True):
            (predictions / f"{article.name}.pipe").write_text(format_pipe(table), encoding="utf-8")
    scores = score(articles, [connectives_of(table) for table in tables])
    measure = f"{identify(corpus).title}, {len(folds)}-fold cross-validation"
    report_scores(scores, bundle if record else None, MODEL, measure)


def evaluate_phrases(corpus: Corpus, models: Models = None, record: Record = False) -> None:
    """Compare the CRF's parent phrase and left sibling with Penn trees: NAME.tree beside each NAME.conllu."""
    from eti_core.connectives.evaluation import phrase_agreement
    from eti_core.connectives.model import MODEL
    from eti_core.corpora.penn import read_bracketed

    treebank, bundle = read_bracketed(corpus), Bundle.open(models)
    scores = phrase_agreement(_parse(bundle, [article.text for article, _ in treebank]), treebank)
    measure = f"{identify(corpus).title}, phrase features"
    report_scores(scores, bundle if record else None, MODEL, measure)


def _parse(bundle: Bundle, texts: list[str]) -> "Parses":
    """Each text's place in the list is its pmid."""
    from eti_core.parsing.parser import Parser

    return Parser.load(bundle).parse([Document(number, text) for number, text in enumerate(texts)])

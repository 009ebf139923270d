"""`eti train connectives`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from jobs.cli.adaptation import Augment, Prune, Sources, SourceWeight, recipe_for
from jobs.cli.options import BundleOut, Corpora, Models
from jobs.training import report_trained

if TYPE_CHECKING:
    from eti_core.corpora.pipe import Article


def train(
    corpora: Corpora,
    out: BundleOut,
    models: Models = None,
    sources: Sources = None,
    source_weight: SourceWeight = None,
    prune: Prune = False,
    augment: Augment = False,
) -> None:
    """Train the connective model, and that of senses if the corpus has them."""
    from eti_core.corpora.discourse import read_discourse
    from eti_core.discourse.connectives.model import save_model
    from eti_core.discourse.connectives.training import Labelled, fit_tagger
    from eti_core.discourse.senses.model import SenseModel
    from eti_core.parser import Parser

    recipe = recipe_for(sources, source_weight, prune, augment)
    read = {corpus: _read_own(corpus) for corpus in corpora}
    articles = [article for corpus in corpora for article in read[corpus]]
    foreign = [article for source in sources or [] for article in read_discourse(source)]
    bundle = Bundle.for_training(out, models)
    parse = Parser.load(bundle).parse
    target = Labelled.of(parse, articles)
    tagger = fit_tagger(target, recipe, Labelled.of(parse, foreign) if foreign else None)
    bundle = save_model(tagger, bundle, [*map(identify, [*corpora, *(sources or [])])], asdict(recipe))
    report_trained(bundle, "connectives")
    if with_senses := [identify(corpus) for corpus in corpora if any(a.relations for a in read[corpus])]:
        senses = SenseModel.fit(target.parses, [article.relations for article in articles])
        report_trained(senses.save(bundle, with_senses), "senses")
    else:
        kept = "keeps its senses model" if bundle.has("senses") else "will leave them empty"
        print(f"The corpus gives no senses and arguments to learn from, so the bundle {kept}.")


def _read_own(corpus: Path) -> "list[Article]":
    """One of several in BioDRB's layout may mark nothing: it still shows what is no connective."""
    from eti_core.corpora import discourse, pipe

    return pipe.read_biodrb(corpus) if (corpus / pipe.TEXTS).is_dir() else discourse.read_discourse(corpus)

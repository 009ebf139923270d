"""`eti train triggers` and `eti train events`."""

from dataclasses import asdict

from eti_core.bundle import Bundle
from eti_core.corpora.sources import identify
from etl.console.progress import note
from jobs.cli.options import BundleOut, Corpora, Merged, Models, Related, Vary
from jobs.training import report_trained, require_torch


def triggers(
    corpora: Corpora,
    out: BundleOut,
    models: Models = None,
    related: Related = None,
    merged: Merged = None,
    vary: Vary = False,
) -> None:
    """Train the trigger model on BioNLP standoff corpora, with their gold entities."""
    from eti_core.annotation import Annotator
    from eti_core.corpora.standoff import mention_table
    from eti_core.embeddings.vectors import Embeddings
    from eti_core.events.training.mixture import OWN, Mixture
    from eti_core.events.triggers.model import FEATURE_VERSION
    from eti_core.events.triggers.training import TriggerSettings, train_triggers
    from eti_core.names.tagger import EntityTagger

    mixture = Mixture.read(corpora, related or [], merged or [], vary)
    bundle, settings = Bundle.for_training(out, models), TriggerSettings()
    embeddings, word_vectors = Embeddings.load(bundle), EntityTagger.load(bundle)
    parses = Annotator(bundle, gold_entities=True).parse(mixture.given)
    triggers = mention_table([text.triggers for text in mixture.texts])
    borrowed = range(len(mixture.numbers(OWN)), len(mixture.sources))
    model, solution = train_triggers(
        parses, triggers, embeddings, settings, word_vectors, borrowed, mixture.silence
    )
    bundle = bundle.with_model(
        "triggers",
        model.save,
        feature_version=FEATURE_VERSION,
        depends_on=["parser", "names", "embeddings"],
        labels=model.lexicon.types,
        training_data=[identify(corpus) for corpus in [*corpora, *(related or []), *(merged or [])]],
        details={
            "kernel_weights": {name: round(weight, 4) for name, weight in model.kernel_weights.items()},
            "duality_gap": round(solution.duality_gap, 4),
            "settings": asdict(settings),
            "varied_sentences": vary,
        },
    )
    report_trained(bundle, "triggers")


def events(
    corpora: Corpora,
    out: BundleOut,
    models: Models = None,
    related: Related = None,
    merged: Merged = None,
    vary: Vary = False,
) -> None:
    """Train the event model on BioNLP standoff corpora, for the bundle's trigger model."""
    require_torch("the event model")
    from eti_core.annotation import Annotator
    from eti_core.events.context import FEATURE_VERSION
    from eti_core.events.model import MODEL
    from eti_core.events.training.corpus import TrainingCorpus
    from eti_core.events.training.fitting import EventSettings, train_events
    from eti_core.events.training.held_out import held_out_views
    from eti_core.events.training.mixture import Mixture
    from eti_core.names.model import NameModel

    corpus = TrainingCorpus.of(Mixture.read(corpora, related or [], merged or [], vary))
    bundle, settings = Bundle.for_training(out, models), EventSettings()
    annotator = Annotator(bundle)
    triggers = annotator.trigger_model
    corpus.check_trigger_types(triggers.lexicon.types)

    note("Finding entities and triggers out of fold…")
    views = held_out_views(
        NameModel.load(bundle), triggers, corpus, annotator.parse(corpus.mixture.texts), note
    )
    note("Training the event model…")
    model, scores = train_events(corpus, views, triggers, settings)
    bundle = bundle.with_model(
        MODEL,
        model.save,
        feature_version=FEATURE_VERSION,
        depends_on=["parser", "names", "embeddings", "triggers"],
        labels=list(model.grammar.shapes),
        training_data=[identify(corpus) for corpus in [*corpora, *(related or []), *(merged or [])]],
        details={
            "roles": model.grammar.roles,
            "cross_validation": scores,
            "settings": asdict(settings),
            "varied_sentences": vary,
        },
    )
    report_trained(bundle, MODEL)

"""Train the spaCy tagger and parser of `syntax.cfg` on a treebank."""

import gc
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.strings import StringStore
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.vectors import Vectors
from thinc.api import Config, fix_random_seed, use_ops

from eti_core.corpora.conllu import Article
from eti_core.corpora.genia import TaggedSentence
from eti_core.errors import EtiError
from eti_core.syntax.batches import training_batches
from eti_core.syntax.gold_docs import treebank_passages
from eti_core.syntax.tokenizer import biomedical_tokenizer
from eti_core.syntax.word_vectors import WordVectors

CONFIG = Path(__file__).with_name("syntax.cfg")
BEST = "model-best"
RESUMED_LEARNING_RATE = 0.001
HOLD_OUT_EVERY = 50
# spaCy stores vectors at full precision, so it gets the frequent words and the strong dimensions only.
VECTOR_WORDS, VECTOR_DIMENSIONS = 20_000, 64
_ORACLE_CUT = "update_with_oracle_cut_size"


@spacy.registry.callbacks("eti.biomedical_tokenizer.v1")
def _install_tokenizer() -> Callable[[Language], None]:
    def install(nlp: Language) -> None:
        nlp.tokenizer = biomedical_tokenizer(nlp)

    return install


def train_syntax(
    treebank: Sequence[Article],
    tagged: Sequence[TaggedSentence],
    start: WordVectors | Language,
    workspace: Path,
    steps: int | None = None,
) -> Language:
    """Return the checkpoint that does best on passages held out of `treebank`.

    `start` is the vectors for new networks, or a pipeline to train further. The best checkpoint so far is
    in `workspace`. `steps` replaces the config's number of updates.
    """
    blank = spacy.blank("en")
    blank.tokenizer = biomedical_tokenizer(blank)
    cutter = start if isinstance(start, Language) else blank
    passages = [passage for article in treebank for passage in treebank_passages(cutter, article)]
    if len(passages) < 2:
        raise EtiError("the treebank is too small to train on: it needs several paragraphs")
    held_out, passages = passages[::HOLD_OUT_EVERY], [p for i, p in enumerate(passages) if i % HOLD_OUT_EVERY]

    overrides: dict[str, object] = {"training.max_steps": steps} if steps else {}
    with use_ops("numpy", use_blis=False), _rare_collections():
        if isinstance(start, Language):
            nlp = start
            overrides["training.optimizer.learn_rate.initial_rate"] = RESUMED_LEARNING_RATE
        else:
            nlp = _new_pipeline(passages, start, workspace)
            held_out, passages = (_in_vocab(nlp, docs) for docs in (held_out, passages))
        _fit(nlp, passages, tagged, held_out, spacy.util.load_config(CONFIG, overrides, True), workspace)
    return spacy.load(
        workspace / BEST, config={f"paths.{name}": None for name in ("train", "dev", "vectors")}
    )


@contextmanager
def _rare_collections() -> Iterator[None]:
    """The garbage collector would walk the treebank's millions of objects every few updates."""
    thresholds = gc.get_threshold()
    gc.set_threshold(50_000, 20, 100)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _new_pipeline(passages: Sequence[Doc], vectors: WordVectors, workspace: Path) -> Language:
    DocBin(docs=passages).to_disk(workspace / "train.spacy")
    overrides: dict[str, object] = {f"paths.{n}": str(workspace / "train.spacy") for n in ("train", "dev")}
    if vectors.words:
        _save_vectors(vectors, workspace / "vectors")
        overrides["paths.vectors"] = str(workspace / "vectors")
    else:
        overrides["components.tok2vec.model.embed.include_static_vectors"] = False
    config = spacy.util.load_config(CONFIG, overrides)
    _check_arcs(passages, config["components"]["parser"]["min_action_freq"])
    return init_nlp(spacy.util.load_model_from_config(config, auto_fill=True).config)


def _check_arcs(passages: Sequence[Doc], least: int) -> None:
    """spaCy drops a move that it has seen too seldom, and no tree can do without shifts and reductions."""
    sides = Counter(np.sign(token.head.i - token.i) for doc in passages for token in doc if token.has_dep())
    if min(sides[1], sides[-1]) < least:
        raise EtiError(
            f"the treebank is too small to train on: it needs {least} words that come before their heads, "
            f"and {least} that come after them"
        )


def _in_vocab(nlp: Language, docs: Sequence[Doc]) -> list[Doc]:
    return list(DocBin(docs=docs).get_docs(nlp.vocab))


def _fit(
    nlp: Language,
    passages: Sequence[Doc],
    tagged: Sequence[TaggedSentence],
    held_out: Sequence[Doc],
    config: Config,
    workspace: Path,
) -> None:
    """spaCy's own loop reads its examples from files, and ours are made afresh for each update."""
    settings, seed = config["training"], config["system"]["seed"]
    optimizer = spacy.registry.resolve({"optimizer": settings["optimizer"]})["optimizer"]
    parser: Any = nlp.get_pipe("parser")
    parser.cfg[_ORACLE_CUT] = config["components"]["parser"][_ORACLE_CUT]
    fix_random_seed(seed)
    # Made-up words would otherwise be saved with the pipeline, and loaded by every reader.
    strings = StringStore(list(nlp.vocab.strings))
    batches, best = training_batches(nlp, passages, tagged, Random(seed)), -1.0
    for step in range(1, settings["max_steps"] + 1):
        nlp.update(next(batches), drop=settings["dropout"], sgd=optimizer)
        optimizer.step_schedules()
        if step % settings["eval_frequency"] and step < settings["max_steps"]:
            continue
        with nlp.use_params(optimizer.averages):
            scores = nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in held_out])
            score = sum((scores[name] or 0) * weight for name, weight in settings["score_weights"].items())
            if score >= best:
                best = score
                nlp.to_disk(workspace / BEST)
                strings.to_disk(workspace / BEST / "vocab" / "strings.json")
        tags, las = (100 * (scores[name] or 0) for name in ("tag_acc", "dep_las"))
        print(f"Update {step} of {settings['max_steps']}: tags {tags:.2f}, LAS {las:.2f}", file=sys.stderr)


def _save_vectors(vectors: WordVectors, folder: Path) -> None:
    nlp = spacy.blank("en")
    nlp.vocab.vectors = Vectors(
        strings=nlp.vocab.strings,
        data=np.ascontiguousarray(vectors.vectors[:VECTOR_WORDS, :VECTOR_DIMENSIONS])
        * VECTOR_DIMENSIONS**0.5,
        keys=[nlp.vocab.strings.add(word) for word in vectors.words[:VECTOR_WORDS]],
        attr="LOWER",
    )
    nlp.to_disk(folder)

"""Tags and dependencies by a spaCy pipeline's networks.

Those of the shape that `syntax.cfg` describes are run on whole arrays, several times faster than spaCy
runs them. Any other pipeline is left to spaCy.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import DEP, HEAD, IDS, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words

from eti_core.learning.arrays import Indices
from eti_core.learning.graphs import Linear, Precision
from eti_core.learning.strings import Strings
from eti_core.syntax.embedding import WORD_ATTRIBUTES, Embedding
from eti_core.syntax.encoder import Encoder
from eti_core.syntax.spacy_parts import Maxout, Model, bounds_of, columns_of, layers_of, strings_of
from eti_core.syntax.transitions import NO_TOKEN, TransitionParser

# spaCy's encoder is fastest on what fits the processor's cache.
WORDS_PER_BATCH = 2000

_LISTENER = {"@architectures": "spacy.Tok2VecListener.v1"}
_OUR_SHAPE: dict[str, Any] = {
    "tok2vec": {
        "factory": "tok2vec",
        "model": {
            "@architectures": "spacy.Tok2Vec.v2",
            "embed": {"@architectures": "spacy.MultiHashEmbed.v2", "attrs": WORD_ATTRIBUTES},
            "encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", "window_size": 1},
        },
    },
    "tagger": {"factory": "tagger", "model": {"@architectures": "spacy.Tagger.v2", "tok2vec": _LISTENER}},
    "parser": {
        "factory": "parser",
        "model": {
            "@architectures": "spacy.TransitionBasedParser.v2",
            "extra_state_tokens": False,
            "use_upper": True,
            "tok2vec": _LISTENER,
        },
    },
}
_MOVE_LETTERS = "SDLRB"


class Trees(NamedTuple):
    """For all tokens of a batch, end to end. A head is an index into them, or -1 for a root."""

    tags: Strings
    heads: Indices
    dependencies: Strings


Networks = Callable[[Sequence[Doc], NDArray[np.int8]], Trees]
"""Takes passages, none empty, and whether each token must, may or may not start a sentence."""


def networks_of(nlp: Language, in_bytes: bool) -> Networks:
    if not ArrayNetworks.can_run(nlp):
        return partial(run_in_spacy, nlp)
    # spaCy would work out some twenty more attributes of each new word, which nothing reads.
    vocab: Any = nlp.vocab
    vocab.lex_attr_getters = {IDS[name]: vocab.lex_attr_getters[IDS[name]] for name in WORD_ATTRIBUTES}
    return ArrayNetworks(nlp, in_bytes)


def run_in_spacy(nlp: Language, docs: Sequence[Doc], starts: NDArray[np.int8]) -> Trees:
    for doc, (first, end) in zip(docs, pairwise(bounds_of(docs)), strict=True):
        doc.from_array([SENT_START], starts[first:end].astype(np.uint64))  # type: ignore[arg-type]
    for batch in minibatch_by_words(sorted(docs, key=len), WORDS_PER_BATCH):
        list(nlp.pipe(batch, batch_size=len(batch)))
    tags, distances, dependencies = columns_of(docs, TAG, HEAD, DEP)
    heads = np.where(distances == 0, NO_TOKEN, np.arange(len(distances)) + distances.astype(np.int64))
    return Trees(strings_of(tags, nlp.vocab), heads, strings_of(dependencies, nlp.vocab))


class ArrayNetworks:
    """The pipeline's weights, laid out for `Embedding`, `Encoder` and `TransitionParser`."""

    def __init__(self, nlp: Language, in_bytes: bool) -> None:
        pipes: dict[str, Any] = dict(nlp.pipeline)
        encoder, tagger, parser = pipes.values()
        self._embedding = Embedding(encoder.model.get_ref("embed"), nlp.vocab)
        convolutions = Maxout.all_of(encoder.model.get_ref("encode"))
        self._encoder = Encoder(self._embedding.layer, convolutions, in_bytes)

        [tags], precision = layers_of(tagger.model, "softmax"), self._encoder.precision
        self._tags = list(tagger.labels)
        self._tag_scores = Linear(tags.get_param("W").T, tags.get_param("b"), precision)

        moves, _, labels = zip(*(name.partition("-") for name in _action_names(parser)), strict=True)
        self._labels = Strings.encode([*labels, "ROOT"])
        self._parser = _transition_parser(parser.model, moves, precision)

    @staticmethod
    def can_run(nlp: Language) -> bool:
        if nlp.pipe_names != list(_OUR_SHAPE) or not _agrees(nlp.config["components"], _OUR_SHAPE):
            return False
        parser: Any = nlp.get_pipe("parser")
        # Labels that stand for crossing arcs, or for parts of a word, need work after parsing.
        special = any("||" in name or name.endswith("subtok") for name in _action_names(parser))
        has_maxout = parser.model.get_ref("lower").get_dim("nP") > 1
        has_table = nlp.vocab.vectors.mode == "default"  # Not floret's vectors of a word's parts.
        return has_maxout and has_table and not special and not parser.model.attrs["unseen_classes"]

    def __call__(self, docs: Sequence[Doc], starts: NDArray[np.int8]) -> Trees:
        bounds = bounds_of(docs)
        tokens = self._encoder(*self._embedding(docs), bounds)
        heads, actions = self._parser.parse(tokens, bounds, starts)
        return Trees(
            Strings(self._tag_scores(tokens).argmax(axis=1).astype(np.int32), self._tags),
            heads,
            Strings(self._labels.codes[actions], self._labels.values),
        )


def _agrees(config: Any, shape: Any) -> bool:
    if isinstance(shape, dict):
        return all(key in config and _agrees(config[key], value) for key, value in shape.items())
    return config == shape


def _action_names(parser: Any) -> list[str]:
    return [parser.moves.get_class_name(number) for number in range(parser.moves.n_moves)]


def _transition_parser(model: Model, moves: Sequence[str], precision: Precision) -> TransitionParser:
    """spaCy first makes each token narrower by a linear layer. Here that is part of the hidden one."""
    [reduction], lower, upper = (
        layers_of(model.layers[0], "linear"),
        model.get_ref("lower"),
        model.get_ref("upper"),
    )
    from_reduced = lower.get_param("W").transpose(2, 0, 3, 1)
    from_bias = reduction.get_param("b") @ from_reduced
    return TransitionParser(
        moves=np.array([_MOVE_LETTERS.index(move) for move in moves]),
        from_tokens=reduction.get_param("W").T @ from_reduced,
        from_missing=lower.get_param("pad")[0].transpose(2, 0, 1) - from_bias,
        hidden_bias=lower.get_param("b").T + from_bias.sum(axis=1),
        output=upper.get_param("W").T,
        output_bias=upper.get_param("b"),
        precision=precision,
    )

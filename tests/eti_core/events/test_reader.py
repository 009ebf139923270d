import numpy as np
import pytest
from scipy.special import log_softmax

from eti_core.bundle import Bundle
from eti_core.documents import Document
from eti_core.events.context import Context
from eti_core.events.mentions import Mentions
from eti_core.events.model import EventModel, vectors_of
from eti_core.events.pairs import Pairs
from eti_core.events.reader import Page

TEXT = "Nothing happened. Akt phosphorylates BAD and blocks apoptosis. Leptin induced the expression of VEGF."


def test_the_reader_has_the_loss_of_the_one_in_torch(shipped_parser, monkeypatch):
    torch = pytest.importorskip("torch")
    from eti_core.events.training import reader
    from eti_core.learning import encoder_training

    model, parses = EventModel.load(Bundle.open()), shipped_parser.parse([Document(1, TEXT)])
    vectors = vectors_of(model.triggers)
    pairs = Pairs(Context(Mentions.of(parses, model.triggers.propose(parses)), vectors), model.grammar)
    page, random = Page.of(pairs, vectors), np.random.default_rng(0)
    sentences = np.arange(len(page.bounds) - 1)
    allowed = np.ones((len(page.pair_tokens), 4), bool)
    roles, has_event = random.integers(4, size=len(allowed)), random.random(len(page.trigger_tokens)) < 0.5
    lesson = reader.Lesson(page, roles, allowed, has_event, np.ones_like(has_event), sentences, sentences)

    monkeypatch.setattr(encoder_training, "WITHHELD", np.zeros(5))
    torch.manual_seed(0)
    network = reader._Network([lesson], encoder_training.ReaderSettings(min_count=1, dropout=0))
    with torch.no_grad():
        # Fresh weights are so small that any wiring would give the loss of a guess.
        for weights in network.parameters():
            weights *= 2.5
        expected = float(network.loss(lesson, sentences, random))
    edges, triggers = network.export().read(page)
    loss = -log_softmax(edges, axis=1)[np.arange(len(roles)), roles].sum()
    loss += np.logaddexp(0, np.where(has_event, -triggers, triggers)).sum()
    assert len(sentences) >= 2 and loss == pytest.approx(expected, rel=0.002)

"""Texts whose names are written `[text|type]`, or `[text|type|chance]` where a tagger is unsure."""

import re

import numpy as np

from eti_core.documents import Document
from eti_core.names.agreement import Beliefs
from eti_core.names.spans import Spans
from eti_core.names.tagger import Tagging
from eti_core.names.texts import Texts
from eti_core.parses import Parses

MARK = re.compile(r"\[([^\[\]|]*)\|(\w+)(?:\|([\d.]+))?\]")


def listed(names):
    return list(zip(names.first, names.end, names.type, strict=True))


class Marked:
    def __init__(self, syntax, marked):
        self.document = Document(0, MARK.sub(r"\1", marked))
        self.parses = Parses(syntax.parse([self.document]))
        self.texts = Texts([self.document], self.parses)
        self.names = self.read(marked)

    def read(self, marked):
        """The names of another marking of the same text."""
        names = []
        for mark in MARK.finditer(marked):
            start = len(MARK.sub(r"\1", marked[: mark.start()]))
            (first,), (end,) = self.parses.locate([0], [start], [start + len(mark[1])])
            names.append((first, end, mark[2], float(mark[3] or 0.99)))
        return Spans.of(*np.array(names, object).reshape(-1, 4).T)

    def beliefs(self, names=None):
        """Those of a tagger that gives each name's tokens their labels with about its chance."""
        names = self.names if names is None else names
        types = sorted(set(names.type))
        chances = np.full((len(self.parses.words), 2 * len(types) + 1), 1e-4, np.float32)
        chances[:, 0] = 1
        for first, end, type, chance in zip(
            names.first, names.end, names.type, names.confidence, strict=True
        ):
            label = 2 * types.index(type) + 1
            chances[first:end, 0] = 1 - chance
            chances[first, label] = chances[first + 1 : end, label + 1] = chance
        transitions = np.zeros((chances.shape[1],) * 2, np.float32)
        return Beliefs(Tagging(types, np.log(chances), transitions, self.parses.sentence_bounds))

    def write(self, names):
        text = self.document.text
        for first, end, type in reversed(listed(names)):
            start, stop = self.parses.starts[first], self.parses.ends[end - 1]
            text = f"{text[:start]}[{text[start:stop]}|{type}]{text[stop:]}"
        return text

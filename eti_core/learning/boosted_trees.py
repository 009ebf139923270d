"""Gradient-boosted trees over hashed features: trained by LightGBM, and applied to whole batches in NumPy."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eti_core.learning.arrays import Doubles, Indices, Mask, number_within
from eti_core.learning.hashing import Hashes
from eti_core.learning.weights import read_weights, write_weights


@dataclass(frozen=True)
class Trees:
    """A node asks whether an example has one key. A leaf is its own child."""

    roots: Indices
    templates: Indices  # (nodes,)
    keys: Hashes  # (nodes,)
    children: Indices  # (nodes, 2) no, yes
    values: NDArray[np.float32]  # (nodes,)

    @classmethod
    def from_lightgbm(cls, trees: Sequence[dict[str, Any]], keys: Hashes, templates: Indices) -> Self:
        """Copy the `tree_info` of a model whose features are flags for these keys of these templates."""
        nodes, rows = [tree["tree_structure"] for tree in trees], []
        for number, node in enumerate(nodes):
            if "leaf_value" in node:
                rows.append((0, number, number))
            else:
                rows.append((node["split_feature"], len(nodes), len(nodes) + 1))
                nodes += [node["left_child"], node["right_child"]]
        features, children = np.array(rows)[:, 0], np.array(rows)[:, 1:].copy()
        values = np.array([node.get("leaf_value", 0) for node in nodes], np.float32)
        return cls(np.arange(len(trees)), templates[features], keys[features], children, values)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**read_weights(path))

    def save(self, path: Path) -> None:
        write_weights(path, asdict(self))

    def log_odds(self, keys: Hashes) -> Doubles:
        """From templates × examples."""
        return self.given(
            np.array([keys[self.templates[node]] == self.keys[node] for node in self.questions])
        )

    def given(self, answers: Mask) -> Doubles:
        """The log-odds, from `questions` × examples.

        All examples go down the trees together, as rows of bits: a node's row says which of them reach it.
        """
        examples, asked, bits = answers.shape[1], self._questions[1], np.packbits(answers, axis=1)
        reached = np.zeros((len(self.keys) + 1, bits.shape[1]), np.uint8)
        reached[self.roots] = 0xFF
        for nodes in self._levels:
            (no, yes), here = self.children[nodes].T, reached[nodes]
            reached[yes] = passed = here & bits[asked[nodes]]
            reached[no] = here ^ passed

        # Each example's leaf in each tree, as a column of `_leaves`, one binary digit at a time.
        columns = np.arange(self._leaves.shape[1])
        found = np.zeros((len(self.roots), examples), np.min_scalar_type(columns[-1]))
        for digit in reversed(range(int(columns[-1]).bit_length())):
            has_digit = np.bitwise_or.reduce(reached[self._leaves[:, columns >> digit & 1 == 1]], axis=1)
            found += found + np.unpackbits(has_digit, axis=1, count=examples)
        return sum(map(np.take, self.values[self._leaves].astype(float), found), np.zeros(examples))

    @property
    def questions(self) -> Indices:
        return self._questions[0]

    @cached_property
    def _questions(self) -> tuple[Indices, Indices]:
        """One node for each distinct question, and the number of each node's question."""
        pairs = np.column_stack([self.templates.astype(np.uint64), self.keys])
        _, nodes, asked = np.unique(pairs, return_index=True, return_inverse=True, axis=0)
        return nodes, asked

    @cached_property
    def _is_leaf(self) -> Mask:
        return self.children[:, 0] == np.arange(len(self.children))

    @cached_property
    def _levels(self) -> list[Indices]:
        """The nodes that are not leaves, by depth."""
        levels, nodes = [], self.roots
        while len(nodes := nodes[~self._is_leaf[nodes]]):
            levels.append(nodes)
            nodes = self.children[nodes].ravel()
        return levels

    @cached_property
    def _leaves(self) -> Indices:
        """A row for each tree, filled up with -1."""
        trees = np.empty(len(self.keys), np.int64)
        trees[self.roots] = np.arange(len(self.roots))
        for nodes in self._levels:
            trees[self.children[nodes]] = trees[nodes, None]
        leaves = np.flatnonzero(self._is_leaf)
        leaves = leaves[np.argsort(trees[leaves])]
        table = np.full((len(self.roots), np.bincount(trees[leaves]).max()), -1)
        table[trees[leaves], number_within(trees[leaves])] = leaves
        return table

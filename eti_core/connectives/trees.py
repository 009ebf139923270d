"""Gradient-boosted trees over hashed features: trained by LightGBM, and applied to whole batches in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from eti_core.connectives.chain import Doubles
from eti_core.connectives.crf import Keys
from eti_core.parses import Indices


@dataclass(frozen=True)
class Trees:
    """A node asks whether an example has one key. A leaf is its own child."""

    roots: Indices
    templates: Indices  # (nodes,)
    keys: Keys  # (nodes,)
    children: Indices  # (nodes, 2) no, yes
    values: NDArray[np.float32]  # (nodes,)

    @classmethod
    def from_lightgbm(cls, trees: Sequence[dict[str, Any]], keys: Keys, templates: Indices) -> Self:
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
        return cls(**load_file(path))

    def save(self, path: Path) -> None:
        path.write_bytes(save(vars(self)))

    def log_odds(self, keys: Keys) -> Doubles:
        """From templates × examples."""
        templates, examples = keys.shape
        cells, children = keys.T.ravel(), self.children.ravel()
        origins = np.repeat(np.arange(examples) * templates, len(self.roots))
        nodes, moving = np.tile(self.roots, examples), np.arange(len(origins))
        while len(moving):
            here = nodes[moving]
            has_key = cells[origins[moving] + self.templates[here]] == self.keys[here]
            nodes[moving] = there = children[2 * here + has_key]
            moving = moving[there != here]
        return self.values[nodes].reshape(examples, len(self.roots)).sum(axis=1, dtype=float)

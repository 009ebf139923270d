"""Training the trees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from eti_core.errors import EtiError
from eti_core.learning.arrays import Doubles
from eti_core.learning.boosted_trees import Trees

if TYPE_CHECKING:  # It is slow to import, and grounding imports this module.
    from eti_core.learning.crf_training import Examples


@dataclass(frozen=True)
class Boosting:
    trees: int = 150
    leaves: int = 24
    depth: int = 10
    learning_rate: float = 0.08
    feature_fraction: float = 0.3
    min_examples: int = 5
    l2: float = 2


def boost(
    rows: np.ndarray | sparse.csr_matrix,
    gold: np.ndarray,
    settings: Boosting,
    objective: str | Callable[[Doubles, object], tuple[Doubles, Doubles]],
    weights: Doubles | None = None,
    **more: object,
) -> list[dict[str, Any]]:
    """LightGBM's `tree_info`. `more` are further parameters of its own."""
    # Imported here, so that the trained models work on a system without OpenMP.
    try:
        import lightgbm
    except OSError as error:
        raise EtiError(
            "training trees needs the system's OpenMP library: install libgomp1 (Debian, Ubuntu), "
            f"libgomp (Red Hat) or libomp (Homebrew). LightGBM says: {error}"
        ) from error

    parameters = {
        "num_leaves": settings.leaves,
        "max_depth": settings.depth,
        "learning_rate": settings.learning_rate,
        "feature_fraction_bynode": settings.feature_fraction,
        "min_data_in_leaf": settings.min_examples,
        "lambda_l2": settings.l2,
        "deterministic": True,
        "force_row_wise": True,
        "num_threads": 1,
        "verbosity": -1,
        **more,
    }
    data = lightgbm.Dataset(rows, gold, weight=weights, params=parameters)
    return lightgbm.train(parameters | {"objective": objective}, data, settings.trees).dump_model()[
        "tree_info"
    ]


def fit_trees(domains: Sequence["Examples"], settings: Boosting) -> Trees:
    keys = np.hstack([domain.keys for domain in domains])
    distinct, first, columns = np.unique(keys.T, return_index=True, return_inverse=True)
    rows = np.arange(keys.shape[1] + 1) * len(keys)
    matrix = sparse.csr_matrix((np.ones(keys.size, np.float32), columns.ravel(), rows))
    # One feature at least, or LightGBM has nothing to read.
    counts = np.bincount(columns.ravel())
    kept = counts >= min(2 * settings.min_examples, counts.max())
    gold = np.concatenate([domain.gold for domain in domains])
    weights = np.concatenate([np.full(len(domain.gold), domain.weight) for domain in domains])
    trees = boost(matrix[:, kept], gold, settings, "binary", weights)
    return Trees.from_lightgbm(trees, distinct[kept], first[kept] % len(keys))

"""SimpleMKL (Rakotomamonjy et al. 2008) for linear kernels, one class against the rest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import brentq
from sklearn.svm import LinearSVC

Vector = NDArray[np.float64]

# A kernel's gradient is read off its share of the SVM's weights, so that share must not vanish.
FLOOR = 1e-4


@dataclass(frozen=True)
class Solution:
    """The SVMs of all classes under one set of kernel weights, collapsed to a linear scorer.

    The scores of examples are `sum(block @ weights) + bias`, over their unscaled blocks of features.
    """

    kernel_weights: Vector
    weights: list[Vector]
    bias: Vector
    objective: float
    gradient: Vector

    @property
    def duality_gap(self) -> float:
        """As a share of the objective. It bounds how much better any other kernel weights can do."""
        return float(self.kernel_weights @ self.gradient - self.gradient.min()) / self.objective

    def scores(self, blocks: Sequence[sparse.csr_array]) -> Vector:
        return sum((block @ weights for block, weights in zip(blocks, self.weights, strict=True)), self.bias)


@dataclass(frozen=True)
class SimpleMKL:
    """Equations 2 and 3 of Zhou et al. All classes share the kernel weights, and their objectives add up.

    Kernel `m` is `blocks[m] @ blocks[m].T`, and `targets` has a column of booleans for each class.
    """

    c: float = 1.0
    positive_weight: float = 1.0
    max_gap: float = 0.01
    max_iterations: int = 20
    svm_tolerance: float = 0.01
    # LIBLINEAR penalises the bias as the weight of a constant feature. A larger constant penalises it less.
    bias_feature: float = 1.0

    def fit(self, blocks: Sequence[sparse.csr_array], targets: NDArray[np.bool_]) -> Solution:
        solution = self.solve(blocks, targets, np.full(len(blocks), 1 / len(blocks)))
        for _ in range(self.max_iterations):
            if solution.duality_gap <= self.max_gap:
                break
            better = self._descend(blocks, targets, solution)
            if better is solution:
                break
            solution = better
        return solution

    def solve(self, blocks: Sequence[sparse.csr_array], targets: NDArray[np.bool_], beta: Vector) -> Solution:
        """Train the SVMs for fixed kernel weights `beta`."""
        # Every kernel is linear, so their weighted sum is one linear model over scaled features, and no
        # N×N matrix is needed.
        scales = np.sqrt(beta)
        features = sparse.hstack(
            [scale * block for scale, block in zip(scales, blocks, strict=True)], "csr", np.float64
        )
        svms = [self._fit_svm(features, column) for column in targets.T]
        stacked = np.column_stack([svm.coef_[0] for svm in svms])
        bias = np.array([svm.intercept_[0] for svm in svms])

        hinge = np.maximum(0, 1 - np.where(targets, 1, -1) * (features @ stacked + bias))
        loss = self.c * (hinge * np.where(targets, self.positive_weight, 1)).sum()
        penalty = ((stacked**2).sum() + ((bias / self.bias_feature) ** 2).sum()) / 2
        parts = np.split(stacked, np.cumsum([block.shape[1] for block in blocks])[:-1])
        # Part m is √β Xᵀ(αy), so the derivative −½ (αy)ᵀ K (αy) needs no dual variables.
        gradient = -np.array([(part**2).sum() for part in parts]) / (2 * beta)
        weights = [scale * part for scale, part in zip(scales, parts, strict=True)]
        return Solution(beta, weights, bias, penalty + loss, gradient)

    def _fit_svm(self, features: sparse.csr_array, positives: NDArray[np.bool_]) -> LinearSVC:
        return LinearSVC(
            C=self.c,
            loss="hinge",
            class_weight={True: self.positive_weight, False: 1.0},
            intercept_scaling=self.bias_feature,
            tol=self.svm_tolerance,
            max_iter=1_000_000,
            random_state=0,
        ).fit(features, positives)

    def _descend(
        self, blocks: Sequence[sparse.csr_array], targets: NDArray[np.bool_], start: Solution
    ) -> Solution:
        """Follow the reduced gradient to where the objective stops falling, or to the simplex's edge."""
        beta = start.kernel_weights
        largest = beta.argmax()
        direction = start.gradient[largest] - start.gradient
        direction[(beta <= 1.01 * FLOOR) & (direction < 0)] = 0
        direction[largest] = -direction.sum()
        if not direction.any():
            return start
        falling = direction < 0
        direction *= ((FLOOR - beta[falling]) / direction[falling]).min()

        tried = {0.0: start}

        def slope(step: float) -> float:
            if step not in tried:
                tried[step] = self.solve(blocks, targets, beta + step * direction)
            solution = tried[step]
            if solution.duality_gap <= self.max_gap:
                return 0.0
            # The slope is steep beyond measure near an edge. Only its sign and root matter, so it is scaled.
            return float(solution.gradient @ direction / (np.abs(solution.gradient) @ np.abs(direction)))

        if slope(1.0) > 0:
            brentq(slope, 0.0, 1.0, xtol=1e-3)
        return min(
            tried.values(), key=lambda solution: (solution.duality_gap > self.max_gap, solution.objective)
        )

"""Clusters' means and sums of squares, kept up from the rows that come and go."""

import numpy as np

from clustep.core.arrays import Bools, Floats, Ints

_BLOCK = 2**15
_MOST_CANCELLED = 1000  # Sums may lose three of their sixteen digits before they are made afresh.


class RunningSums:
    """Rows are summed as offsets from a point near their cluster, so timestamps lose nothing."""

    def __init__(self, points: Floats, centres: Floats) -> None:
        self._points = points
        self._anchors = centres.copy()
        self._offsets = np.zeros_like(self._anchors)
        self._squares = np.zeros(len(centres))
        self._handled = np.zeros(len(centres))  # all squares ever added or taken away

    def add(self, rows: Ints, clusters: Ints, sign: int) -> None:
        """Put `rows` in their `clusters`, or with a sign of −1 take them out."""
        count, width = self._anchors.shape
        step = _BLOCK // min(width, 8)
        for start in range(0, len(rows), step):
            owners = clusters[start : start + step].astype(np.intp)
            offsets = self._points.take(rows[start : start + step], axis=0)
            offsets -= self._anchors.take(owners, axis=0)
            squares = np.bincount(owners, np.square(offsets) @ np.ones(width), count)
            self._offsets += sign * _by_cluster(offsets, owners, count)
            self._squares += sign * squares
            self._handled += squares

    def renew(self, cluster: int, members: Floats, mean: Floats) -> None:
        """Make one cluster's sums afresh."""
        offsets = members - mean
        self._anchors[cluster], self._offsets[cluster] = mean, offsets.sum(axis=0)
        self._squares[cluster] = self._handled[cluster] = np.vdot(offsets, offsets)

    def means(self, sizes: Ints) -> Floats:
        means = self._anchors + self._offsets / sizes[:, None]
        # Values that cancel leave rounding error, which would be shown as 1.1e-16.
        return np.where(np.abs(means) > 1e-13 * np.abs(self._anchors), means, 0.0)

    def squares(self, centres: Floats, sizes: Ints) -> tuple[Floats, Bools]:
        """Each cluster's sum of squared distances to its centre, and whether it can be trusted."""
        shifts = centres - self._anchors
        squares = self._squares + (shifts * (sizes[:, None] * shifts - 2 * self._offsets)).sum(1)
        return squares, squares * _MOST_CANCELLED >= self._handled


def _by_cluster(values: Floats, owners: Ints, count: int) -> Floats:
    if count <= 4 * values.shape[1]:  # One product then beats a pass for each column.
        return np.asarray((owners == np.arange(count)[:, None]).astype(np.float64) @ values)
    return np.column_stack([np.bincount(owners, column, count) for column in values.T])

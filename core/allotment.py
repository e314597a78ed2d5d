"""Each row's nearest centre, kept up as the centres move without measuring every row again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clustep.core.arrays import Floats, Ints
from clustep.core.changes import UNASSIGNED
from clustep.core.metric import Metric
from clustep.core.progress import progress
from clustep.core.screening import Screen
from clustep.core.ties import nearest

_BLOCK = 2**17  # Distances at a time, so that they stay in the processor's cache.
_WORTH_SCREENING = 2000


class Reassigned(NamedTuple):
    """The rows that changed cluster, in order, and the rows that were as near to two centres."""

    rows: Ints
    old: Ints
    new: Ints
    tied: Ints
    winners: Ints
    """The cluster that took each tied row."""


class Allotment:
    """A row is measured again only once the centres have moved far enough to use up its margin:
    how much nearer its own centre was than the next. The labels are those of measuring them all.
    """

    def __init__(self, points: Floats, metric: Metric) -> None:
        self.points, self.metric = points, metric
        self.labels: Ints = np.full(len(points), UNASSIGNED, dtype=np.int32)
        self._centres: Floats | None = None
        self._used = 0.0
        self._due = np.zeros(len(points))  # the use at which each row's margin runs out
        self._screen: Screen | None = None
        # Margins rest on the triangle inequality, which the root of a squared distance obeys.
        self._straight = metric.norm == 2 or bool(metric.centre and metric.centre.least_squares)
        self._squared = self._straight and metric.norm != 2
        self._bounded = self._straight or bool(metric.norm) or "triangle" in metric.properties
        self._slack = 4 * (metric.tolerance**0.5 if self._squared else metric.tolerance)

    def assign(self, centres: Floats) -> Reassigned:
        """Give each row to the nearest of `centres`."""
        self._used += self._most_lost(centres)
        self._centres = centres
        due = np.flatnonzero(self._due <= self._used + self._slack)
        old = self.labels.take(due)
        unsure = self._screened(due, centres)
        ties = [self._measure(rows, centres) for rows in _blocks(unsure, len(centres))]
        tied = np.concatenate([due[:0], *ties])
        new = self.labels.take(due)
        changed = np.flatnonzero(old != new)
        found = Reassigned(due[changed], old[changed], new[changed], tied, self.labels[tied])
        for part in found:
            part.flags.writeable = False  # so that steps share them
        return found

    def put(self, row: int, cluster: int) -> None:
        """Put a row in a cluster until the next `assign`."""
        self.labels[row], self._due[row] = cluster, 0

    def _most_lost(self, centres: Floats) -> float:
        """The most that any margin can have shrunk since the centres were last seen."""
        if self._centres is None or not self._bounded:
            return 0
        if self._straight:
            drifts = np.linalg.norm(centres - self._centres, axis=1)
        else:
            drifts = np.array([self.metric.between(*each) for each in zip(self._centres, centres)])
        return float(np.sort(drifts)[-2:].sum())

    def _screened(self, due: Ints, centres: Floats) -> Ints:
        """Settle the rows whose nearest centre is beyond doubt, and return the others."""
        if not self._straight or len(due) * len(centres) < _WORTH_SCREENING:
            return due
        self._screen = self._screen or Screen(self.points)
        self._screen.aim(centres)
        unsure = []
        for rows in _blocks(due, len(centres)):
            self.labels[rows], margins = self._screen.nearest(rows)
            self._due[rows] = margins + self._used
            unsure.append(rows[~(margins > self._slack)])
        return np.concatenate(unsure)

    def _measure(self, rows: Ints, centres: Floats) -> Ints:
        """Settle these rows by the metric itself, and return those that were tied."""
        distances = self.metric(centres, self.points.take(rows, axis=0)).copy()
        labels = nearest(distances.T, self.metric.tolerance)
        least, own = distances.min(axis=0), (labels, np.arange(len(rows)))
        first = distances[own]
        distances[own] = np.inf
        second = distances.min(axis=0)
        self.labels[rows] = labels
        if self._bounded:
            margins = np.sqrt(second) - np.sqrt(first) if self._squared else second - first
            self._due[rows] = margins + self._used
        return rows[second <= least + self.metric.tolerance]


def _blocks(rows: Ints, centres: int) -> Iterator[Ints]:
    size = max(64, _BLOCK // max(centres, 8))
    for start in range(0, len(rows), size):
        progress()
        yield rows[start : start + size]

"""Rows shared out among centres that move: the arithmetic of k-means, apart from its story."""

from typing import NamedTuple

import numpy as np

from clustep.core.arrays import Floats, Ints, frozen
from clustep.core.changes import UNASSIGNED
from clustep.core.metric import Centre, Metric
from clustep.core.progress import progress
from clustep.core.ties import largest, nearest


class Reassigned(NamedTuple):
    """The rows that changed cluster, in order, and the rows that were as near to two centres."""

    rows: Ints
    old: Ints
    new: Ints
    tied: Ints


class Restart(NamedTuple):
    """The row that an empty cluster began again from, and how far it was from its old centre."""

    cluster: int
    row: int
    old_cluster: int
    distance: float
    was_tie: bool


class Partition:
    def __init__(self, points: Floats, metric: Metric, centres: Floats) -> None:
        assert metric.centre is not None
        self.points, self.metric = points, metric
        self.centre: Centre = metric.centre
        self.centres: Floats = frozen(centres)
        self.labels: Ints = np.full(len(points), UNASSIGNED)

    def assign(self) -> Reassigned:
        """Give each row to its nearest centre."""
        distances = self.metric(self.points, self.centres)
        old, self.labels = self.labels, nearest(distances, self.metric.tolerance)
        close = distances <= distances.min(axis=1, keepdims=True) + self.metric.tolerance
        rows = np.flatnonzero(old != self.labels)
        return Reassigned(rows, old[rows], self.labels[rows], np.flatnonzero(close.sum(axis=1) > 1))

    def restart_empty(self) -> Restart | None:
        """Restart the first empty cluster, if any, at the row farthest from its own centre."""
        sizes = self.sizes()
        if sizes.all():
            return None
        # A cluster's only row stays, or that cluster would be empty in its turn.
        distances = np.where(sizes[self.labels] > 1, self.distances(), -np.inf)
        cluster, farthest = int(sizes.argmin()), largest(distances, self.metric.tolerance)
        row, centres = farthest.chosen, self.centres.copy()
        restart = Restart(cluster, row, int(self.labels[row]), distances[row], farthest.was_tie)
        self.labels[row], centres[cluster] = cluster, self.points[row]
        self.centres = frozen(centres)
        return restart

    def move(self) -> None:
        """Move each centre to the middle of its rows."""
        clusters = range(len(self.centres))
        self.centres = frozen([self.centre.of(self.points[self.labels == j]) for j in clusters])

    def converge(self, most_rounds: int) -> int:
        """Run the rounds with nobody watching, and return how many there were."""
        for rounds in range(1, most_rounds + 1):
            progress()
            changed = self.assign()
            while self.restart_empty():
                pass
            self.move()
            if len(changed.rows) == 0:
                return rounds
        return most_rounds

    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.centres))

    def distances(self) -> Floats:
        """Each row's distance to its own centre."""
        distances = np.zeros(len(self.points))
        for cluster, centre in enumerate(self.centres):
            if (members := self.labels == cluster).any():
                distances[members] = self.metric(centre, self.points[members])
        return distances

    def objective(self) -> float:
        return float((self.distances() ** self.centre.power).sum())


def by_earliest_row(labels: Ints) -> Ints:
    """The same clusters numbered by their earliest rows, so that equal outcomes compare equal."""
    clustered = labels >= 0
    _, earliest, inverse = np.unique(labels[clustered], return_index=True, return_inverse=True)
    renumbered = labels.astype(np.intp)
    renumbered[clustered] = earliest.argsort().argsort()[inverse]
    return renumbered

"""Many merges at once, for a linkage under which merging never brings a cluster closer.

Two clusters that are each other's only nearest will then merge whatever else happens, so all
such pairs can go together. Sorting by height gives the order of merging one at a time.
"""

from collections.abc import Callable

import numpy as np

from clustep.core.arrays import Floats, Ints
from clustep.core.linkage.matrix import merge_in_turn, shrunk
from clustep.core.linkage.rule import Merges, Rule, Update, levels
from clustep.core.metric import Metric
from clustep.core.pairs import blocks, finite
from clustep.core.progress import progress

WORTH_A_ROUND = 0.04  # of the clusters merging. Ties and chains allow fewer, and go in turn.


def merge_in_rounds(points: Floats, metric: Metric, rule: Rule) -> Merges:
    clusters = _Clusters(points, metric, rule)
    pairs, heights = [], []
    while True:
        progress(len(points) ** 2 - len(clusters.names) ** 2, len(points) ** 2)
        a, b = clusters.mutual_pairs()
        if len(a) < max(2, WORTH_A_ROUND * len(clusters.names)):
            break
        pairs.append(np.column_stack([clusters.names[a], clusters.names[b]]))
        heights.append(rule.shown(clusters.values[a, b]))
        clusters.merge(a, b)
    rest = merge_in_turn(clusters.values, clusters.sizes, rule, metric.tolerance)
    return _in_order(
        np.concatenate([*pairs, clusters.names[rest.pairs]]),
        np.concatenate([*heights, np.maximum.accumulate(rest.heights)]),
        rest,
        metric.tolerance,
    )


def _in_order(pairs: Ints, heights: Floats, rest: Merges, tolerance: float) -> Merges:
    """By height and, among equals, by earliest row; `rest`, which come last, keep their order."""
    by_height = np.argsort(heights, kind="stable")
    level = np.empty_like(by_height)
    level[by_height] = levels(heights[by_height], tolerance)
    place = level * (len(pairs) + 1) + pairs[:, 0]
    in_rounds = len(pairs) - len(rest.pairs)
    place[in_rounds:] = np.maximum.accumulate(place[in_rounds:])
    order = np.argsort(place, kind="stable")
    tied = np.append(np.zeros(in_rounds, bool), rest.tied)[order]
    tied[:-1] |= np.diff(level[order]) == 0
    return Merges(pairs[order], heights[order], tied)


class _Clusters:
    def __init__(self, points: Floats, metric: Metric, rule: Rule) -> None:
        self._rule, self._tolerance = rule, metric.tolerance
        self.names: Ints = np.arange(len(points))
        self.sizes = np.ones(len(points))
        self._fill(
            np.empty((len(points), len(points))),
            lambda rows: finite(rule.stored(metric(points[rows], points)), metric),
        )

    def _fill(self, values: Floats, distances: Callable[[slice], Floats]) -> None:
        """Write the matrix, and find each row's nearest while that row is in the cache."""
        count = len(values)
        self._nearest = np.empty(count, np.intp)
        least, second = np.empty(count), np.empty(count)
        for rows in blocks(count, count):
            values[rows] = distances(rows)
            block, own = values[rows], np.arange(rows.start, rows.stop)
            values[own, own] = np.inf
            nearest = self._nearest[rows] = block.argmin(axis=1)
            least[rows], values[own, nearest] = values[own, nearest], np.inf
            second[rows] = block.min(axis=1)
            values[own, nearest], values[own, own] = least[rows], 0
        self._clear = second > self._rule.tied_with(least, 2 * self._tolerance)
        self.values = values

    def mutual_pairs(self) -> tuple[Ints, Ints]:
        own, nearest, clear = np.arange(len(self.names)), self._nearest, self._clear
        a = np.flatnonzero((nearest[nearest] == own) & (own < nearest) & clear & clear[nearest])
        return a, nearest[a]

    def merge(self, a: Ints, b: Ints) -> None:
        old, sizes, update = self.values, self.sizes, self._rule.update
        kept = np.delete(np.arange(len(old)), b)
        places, ab, na, nb = np.searchsorted(kept, a), old[a, b], sizes[a], sizes[b]
        grown = sizes[kept]
        grown[places] += nb

        def distances(rows: slice) -> Floats:
            block = old[kept[rows]]
            here = slice(*np.searchsorted(places, [rows.start, rows.stop]))
            within, column = places[here] - rows.start, (here, None)
            block[within] = update(
                Update(block[within], old[b[here]], ab[column], na[column], nb[column], sizes)
            )
            ax, bx = block.take(a, axis=1), block.take(b, axis=1)
            block[:, a] = update(Update(ax, bx, ab, na, nb, grown[rows, None]))
            return block.take(kept, axis=1)

        self._fill(shrunk(old, len(kept)), distances)
        self.names, self.sizes = self.names[kept], grown

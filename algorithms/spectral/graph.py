"""The weighted graph of nearest neighbours, its pieces and its Laplacian."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from clustep.plugins import Floats, Ints, Metric, Nearest, Neighbours, Table, distinct, smallest

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_USUAL_NEIGHBOURS = 10
WEAKEST = 1e-9
"""A weaker link is left out: the eigenvalues could not tell it from none."""


@dataclass(frozen=True, eq=False)
class Graph:
    """Equal rows are one node, so that they cannot be parted or be each other's only neighbours."""

    data: Table
    metric: Metric
    rows: Ints
    """The first row of each node."""
    copies: Ints
    """The node of each row."""
    near: Nearest
    widths: Floats
    own_widths: bool
    weights: "csr_array[np.float64]"

    def __len__(self) -> int:
        return len(self.rows)

    def name(self, node: int) -> str:
        return self.data.names[int(self.rows[node])]

    def links(self, node: int) -> tuple[Ints, Floats]:
        """The nodes that this one is linked to, in order, and the weights."""
        part = slice(*self.weights.indptr[node : node + 2])
        return self.weights.indices[part], self.weights.data[part]

    @cached_property
    def pairs(self) -> Ints:
        """The two rows of each link."""
        a, b = self.weights.tocoo().coords
        pairs = np.column_stack([self.rows[a[a < b]], self.rows[b[a < b]]])
        pairs.flags.writeable = False
        return pairs

    @cached_property
    def degrees(self) -> Floats:
        return np.asarray(self.weights.sum(axis=1))

    @cached_property
    def root_degrees(self) -> Floats:
        """√D, with 1 for a node that has no links."""
        return np.sqrt(np.where(self.degrees > 0, self.degrees, 1))

    @cached_property
    def laplacian(self) -> "csr_array[np.float64]":
        """I − D^(−1/2) W D^(−1/2), where a node with no links has a row of zeros."""
        from scipy.sparse import csr_array, diags_array

        scaled, roots = self.weights.copy(), self.root_degrees
        scaled.data /= roots.repeat(np.diff(scaled.indptr)) * roots[scaled.indices]
        return csr_array(diags_array(np.sign(self.degrees)) - scaled)

    @cached_property
    def pieces(self) -> Ints:
        """Each node's connected piece, numbered by earliest rows."""
        from scipy.sparse.csgraph import connected_components

        return connected_components(self.weights, directed=False)[1]

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1

    def grouped_pieces(self, k: int) -> Ints:
        """Each node's group, once the closest pieces are joined until k groups are left."""
        points, count = self.data.points[self.rows], self.piece_count
        order, gaps, away = [0], [], np.full(count, np.inf)
        outside = np.arange(len(self))
        while len(order) < count:  # Prim's order, in which each group is an unbroken run.
            added = self.pieces[outside] == order[-1]
            search, outside = Neighbours(points[outside[added]], self.metric), outside[~added]
            np.minimum.at(away, self.pieces[outside], search.kth_distances(points[outside], 1))
            order.append(smallest(away, self.metric.tolerance).chosen)
            gaps.append(away[order[-1]])
            away[order[-1]] = np.inf
        left, cuts = -np.array(gaps), np.zeros(count, np.intp)
        for _ in range(k - 1):  # Of equal gaps the last is cut, so that earlier pieces join.
            widest = len(left) - 1 - smallest(left[::-1], self.metric.tolerance).chosen
            left[widest], cuts[widest + 1] = np.inf, 1
        return np.asarray(cuts.cumsum()[np.argsort(order)][self.pieces])


def neighbour_graph(data: Table, metric: Metric, count: int | None, sigma: float | None) -> Graph:
    """Two nodes are linked if either is among the `count` nearest to the other."""
    from scipy.sparse import csr_array

    rows, copies = distinct(data.points)
    size = len(rows)
    near = _nearest_others(data.points[rows], metric, min(count or _usual_count(size), size - 1))
    widths = np.full(size, sigma) if sigma else _own_widths(near.distances, metric.tolerance)
    a, b = np.arange(size).repeat(near.rows.shape[1]), near.rows.ravel()
    weights = kernel(near, widths).ravel()
    kept = weights >= WEAKEST
    one_way = csr_array((weights[kept], (a[kept], b[kept])), shape=(size, size))
    return Graph(data, metric, rows, copies, near, widths, not sigma, one_way.maximum(one_way.T))


def kernel(near: Nearest, widths: Floats) -> Floats:
    """exp(−d² / (2 σ(a) σ(b))), from each node to each of its nearest."""
    return np.exp(-(near.distances / widths[:, None]) * (near.distances / widths[near.rows]) / 2)


def _usual_count(size: int) -> int:
    return max(1, min(math.ceil(math.log2(size)), size // 3, MOST_USUAL_NEIGHBOURS))


def _nearest_others(points: Floats, metric: Metric, count: int) -> Nearest:
    found = Neighbours(points, metric).nearest(points, count + 1)
    itself = found.rows == np.arange(len(points))[:, None]
    itself[:, -1] |= ~itself.any(axis=1)  # Earlier rows at no distance may have crowded it out.
    shape = (len(points), count)
    rows, distances = found.rows[~itself].reshape(shape), found.distances[~itself].reshape(shape)
    return Nearest(rows, distances, found.tied)


def _own_widths(distances: Floats, tolerance: float) -> Floats:
    """The mean distance to a node's neighbours, or, where that is 0, the least that is not."""
    means = distances.sum(axis=1) / max(1, distances.shape[1])
    apart = means > tolerance
    return np.where(apart, means, means[apart].min() if apart.any() else 1.0)

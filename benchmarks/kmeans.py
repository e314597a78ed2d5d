"""k-means to convergence, with every step kept, beside scikit-learn's Lloyd from the same start."""

import tracemalloc
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.timing import Ratio, best_of
from clustep.analysis.recipe import Recipe
from clustep.core.arrays import Floats
from clustep.core.table import Table
from clustep.plugins.registry import load_registry

SIZES = [(100_000, 2, 8), (1_000_000, 2, 8), (100_000, 16, 16)]
MOST_ROUNDS = 1000
MEMORY_LIMIT = 500


def points_in(shape: str, size: int, columns: int, k: int) -> Floats:
    """k groups, which take few rounds, or an even spread, which takes hundreds."""
    rng = np.random.default_rng(0)
    if shape == "even":
        return rng.uniform(-10, 10, (size, columns))
    return rng.normal(rng.uniform(-10, 10, (k, columns))[rng.integers(k, size=size)])


def compared(shape: str, size: int, columns: int, k: int) -> Iterator[Ratio]:
    registry, points = load_registry(third_party=False), points_in(shape, size, columns, k)
    recipe = Recipe("kmeans", Table(points), {"centres": points[:k], "max_iter": MOST_ROUNDS})
    peer = KMeans(k, init=points[:k], n_init=1, tol=0, max_iter=MOST_ROUNDS, algorithm="lloyd")

    tracemalloc.start()
    labels = recipe.run(registry).labels
    megabytes = (tracemalloc.get_traced_memory()[1] + points.nbytes) / 1e6
    tracemalloc.stop()
    if not np.array_equal(labels, peer.fit(points).labels_):
        raise AssertionError("the two runs must end with the same labels")

    work = f"k-means, {size:,} points ({shape}), {columns} columns, k={k}, {peer.n_iter_} rounds"
    ours, theirs = best_of(lambda: recipe.run(registry)), best_of(lambda: peer.fit(points))
    yield Ratio(work, "scikit-learn's Lloyd", ours, theirs)
    if size >= 1_000_000:
        yield Ratio(f"{work}: peak memory", "the limit", megabytes, MEMORY_LIMIT, "MB")


def measure() -> Iterator[Ratio]:
    for size, columns, k in SIZES:
        for shape in ("groups", "even"):
            yield from compared(shape, size, columns, k)

"""The linkages beside fastcluster and SciPy, and jumps beside steps in a very long run."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from benchmarks.timing import Ratio, best_of
from clustep.analysis.recipe import Recipe
from clustep.core.arrays import Floats
from clustep.core.run import Run
from clustep.core.table import Table
from clustep.plugins.registry import load_registry
from clustep.views.look import Look
from clustep.views.scene import Scene
from clustep.views.screen import draw

FRAMES = 40


def _blobs(count: int) -> Floats:
    rng = np.random.default_rng(0)
    return rng.uniform(-10, 10, (8, 2))[rng.integers(8, size=count)] + rng.normal(size=(count, 2))


def _run(algorithm: str, points: Floats, metric: str) -> Run:
    run = Recipe(algorithm, Table(points), {}, metric).run(load_registry(third_party=False))
    assert run.linkage is not None and len(run.linkage) == len(points) - 1
    return run


def _frame_time(run: Run, indices: Iterable[int]) -> float:
    """The mean time to draw the whole screen, with nothing of those steps worked out before."""
    times = [best_of(partial(draw, Scene(run, int(i)), 140, 40, Look()), 1) for i in indices]
    return float(np.mean(times))


def measure() -> Iterator[Ratio]:
    import fastcluster
    from scipy.cluster.hierarchy import linkage

    points = _blobs(100_000)
    for metric, theirs in (("manhattan", "cityblock"), ("euclidean", "euclidean")):
        yield Ratio(
            f"Single linkage, 100,000 points, 2 columns, {metric}",
            "fastcluster.linkage_vector",
            best_of(partial(_run, "single-linkage", points, metric)),
            best_of(partial(fastcluster.linkage_vector, points, "single", theirs), 1),
        )

    run = _run("single-linkage", points, "euclidean")
    _frame_time(run, [1])
    places = np.random.default_rng(0).integers(2, len(run) - 2, FRAMES)
    jump, forward, back = np.mean(
        [[_frame_time(run, [i + by]) for by in (0, 1, -1)] for i in places], axis=0
    )
    yield Ratio("A step back among 100,000 merges", "a step forward", back, forward)
    yield Ratio("A jump to any of 100,000 merges", "a step forward", jump, forward)

    points = _blobs(5000)
    for algorithm, method in (("average-linkage", "average"), ("ward", "ward")):
        yield Ratio(
            f"{algorithm}, 5,000 points",
            "SciPy's linkage",
            best_of(partial(_run, algorithm, points, "euclidean")),
            best_of(partial(linkage, points, method)),
        )

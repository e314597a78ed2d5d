"""The linkages: ways to measure between clusters, merging the closest pair again and again."""

from typing import Annotated

import numpy as np

from clustep.plugins import (
    About,
    Floats,
    Ints,
    Links,
    Merge,
    Metric,
    Series,
    Step,
    Steps,
    Table,
    algorithm,
    later,
    say,
    smallest,
)


@algorithm(needs="distances", max_rows=10_000)
def single_linkage(
    data: Table,
    metric: Metric,
    rng: np.random.Generator,
    *,
    k: Annotated[int | None, About("Stop at this many clusters", least=1)] = None,
    threshold: Annotated[float | None, About("Stop before a merge above this", least=0)] = None,
) -> Steps:
    """Clusters are as close as their closest rows.

    1. Each row is a cluster
    2. Merge the closest pair
    """
    size = len(data)
    distances = metric(data.points, data.points).copy()
    np.fill_diagonal(distances, np.inf)
    pairs, heights = np.zeros((size - 1, 2), np.intp), np.zeros(size - 1)
    for i in range(size - 1):
        a, b = pairs[i] = divmod(smallest(distances.ravel(), metric.tolerance).chosen, size)
        heights[i] = distances[a, b]
        distances[a] = distances[:, a] = np.minimum(distances[a], distances[b])
        distances[a, a] = distances[b] = distances[:, b] = np.inf
    made = max(0, size - (k or 1))
    if threshold is not None:
        made = int((heights <= threshold + metric.tolerance).sum())
    yield Step(1, say("Each row is a cluster."), Merge([], [], []))
    if made:
        yield Series(Merge(*pairs[:made].T, heights[:made]), later(_merged, data, pairs, heights))
    yield Merge(*pairs[made:].T, heights[made:])


def _merged(data: Table, pairs: Ints, heights: Floats, i: int) -> Step:
    a, b = (data.names[row] for row in pairs[i])
    text = say("The clusters of {a} and {b} merge at {d}.", a=a, b=b, d=heights[i])
    return Step(2, text, marks=Links(pairs[i]))

"""What the build and the swaps both show: links to the medoids, and numbers to choose by."""

import numpy as np

from clustep.algorithms.kmedoids.costs import Medoids
from clustep.algorithms.rows import MOST_MARKED, written_sum
from clustep.plugins import Choice, Floats, Lines, Mark, Metric, Sheet, Table, Text, say

MOST_OPTIONS = 5


def links(data: Table, metric: Metric, medoids: Medoids) -> list[Mark]:
    """A line from each row to its nearest medoid, where the rows are few."""
    if len(data) > MOST_MARKED:
        return []
    centres = data.points[list(medoids)]
    distances = metric(data.points, centres)
    labels = (distances <= distances.min(axis=1, keepdims=True) + metric.tolerance).argmax(axis=1)
    return [Lines(data.points, centres[labels], labels, measured=True)]


def total_line(data: Table, medoids: Medoids, gaps: Floats) -> Text:
    return say("total with {medoids} = {sum}", medoids=data.group(medoids), sum=written_sum(gaps))


def all_distances(data: Table, metric: Metric) -> Sheet:
    rows = [[name, *row] for name, row in zip(data.names, metric(data.points, data.points))]
    return Sheet(say("Distances"), ["", *data.names], rows)


def shortlist(values: Floats, best: Choice) -> tuple[list[int], list[int]]:
    """A few candidates from the best to the worst, in their own order, and which are right."""
    ranked = np.argsort(values, kind="stable")[: np.isfinite(values).sum()]
    spread = ranked[np.linspace(0, len(ranked) - 1, MOST_OPTIONS).astype(int)]
    options = sorted({best.chosen, *best.tied[:2].tolist(), *spread[1:].tolist()})
    return options, [place for place, each in enumerate(options) if each in best.tied]

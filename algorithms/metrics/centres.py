"""The points that make a sum of distances least."""

import numpy as np

from clustep.algorithms.metrics.common import EPSILON, MOST_TERMS, terms
from clustep.plugins import Centre, Floats, Text, carried, joined, operand, say


def _mean(points: Floats) -> Floats:
    # From the first point, so that large offsets and constant columns lose nothing.
    offsets = np.ascontiguousarray(points.T) - points[0][:, None]
    mean = points[0] + offsets.mean(axis=1)
    # Values that cancel leave rounding error, which would be shown as 1.1e-16.
    return np.where(np.abs(mean) > 4 * EPSILON * np.abs(offsets).max(axis=1), mean, 0.0)


def mean_formula(values: Floats) -> Text:
    return say("({added}) / {n}", added=terms(operand, *carried(np.mean, values)), n=len(values))


def _median(points: Floats) -> Floats:
    return np.asarray(np.median(points, axis=0))


def _median_formula(values: Floats) -> Text:
    (ordered,) = carried(np.median, np.sort(values))
    return say("median({values})", values=joined(", ", ordered, MOST_TERMS))


def _mode(points: Floats) -> Floats:
    """In each column the commonest value; of several, that of the earliest row."""
    tallies = (np.unique(column, return_index=True, return_counts=True) for column in points.T)
    return np.array([values[np.lexsort((rows, -counts))[0]] for values, rows, counts in tallies])


def _mode_formula(values: Floats) -> Text:
    return say("mode({values})", values=joined(", ", values, MOST_TERMS))


MEAN = Centre(_mean, 2, say("mean"), mean_formula, say("SSE"), least_squares=True)
MEDIAN = Centre(_median, 1, say("median"), _median_formula)
MODE = Centre(_mode, 1, say("mode"), _mode_formula)

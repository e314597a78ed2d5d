"""Metrics that measure the length of the difference between two points."""

from functools import partial

import numpy as np

from clustep.plugins import (
    Centre,
    Floats,
    Metric,
    Text,
    difference,
    joined,
    norm_distances,
    operand,
    say,
)

TRUE_METRIC = ("symmetric", "identity", "triangle")
MOST_TERMS = 16


def terms(pattern: str, a: Floats, b: Floats, separator: str = " + ") -> Text:
    """`pattern` around the difference in each column."""
    return joined(separator, map(pattern.format, map(difference, a, b)), MOST_TERMS)


def _mean(points: Floats) -> Floats:
    # From the first point, so that large offsets and constant columns lose nothing.
    return np.asarray(points[0] + (points - points[0]).mean(axis=0))


def _mean_formula(values: Floats) -> Text:
    added = joined(" + ", map(operand, values.tolist()), MOST_TERMS)
    return say("({added}) / {n}", added=added, n=len(values))


def _median(points: Floats) -> Floats:
    return np.asarray(np.median(points, axis=0))


def _median_formula(values: Floats) -> Text:
    return say("median({values})", values=joined(", ", np.sort(values), MOST_TERMS))


def _euclidean_formula(a: Floats, b: Floats) -> Text:
    return say("√({terms}) = √{total}", terms=terms("({})²", a, b), total=((a - b) ** 2).sum())


MEAN = Centre(_mean, 2, say("mean"), _mean_formula)
MEDIAN = Centre(_median, 1, say("median"), _median_formula)

euclidean = Metric(
    "euclidean",
    partial(norm_distances, 2),
    _euclidean_formula,
    about=say("The straight line between two points."),
    centre=MEAN,
    norm=2,
    properties=TRUE_METRIC,
)
manhattan = Metric(
    "manhattan",
    partial(norm_distances, 1),
    partial(terms, "|{}|"),
    about=say("The sum of the differences: a walk along city blocks."),
    centre=MEDIAN,
    norm=1,
    properties=TRUE_METRIC,
)

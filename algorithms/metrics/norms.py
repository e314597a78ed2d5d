"""Metrics that measure the length of the difference between two points."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from clustep.algorithms.metrics.centres import MEAN, MEDIAN
from clustep.algorithms.metrics.common import TRUE_METRIC, kernel, terms
from clustep.plugins import (
    Floats,
    Metric,
    Refusal,
    Table,
    Text,
    carried,
    difference,
    norm_distances,
    say,
)

USUAL_P = 3.0
LARGEST_P = 20  # Higher powers of ordinary numbers overflow, or vanish.


def _differences(pattern: str, a: Floats, b: Floats, separator: str = " + ") -> Text:
    """`pattern` around the difference in each column."""
    return terms(lambda x, y: pattern.format(difference(x, y)), a, b, separator=separator)


def _powers(p: float, a: Floats, b: Floats) -> float:
    return float((abs(a - b) ** p).sum())


def _sum_formula(pattern: str, p: float, a: Floats, b: Floats) -> Text:
    return _differences(pattern, *carried(partial(_powers, p), a, b))


def _under_root(pattern: str, p: float, a: Floats, b: Floats) -> dict[str, object]:
    """The terms and their total, each with the digits that the next stage needs."""
    a, b = carried(lambda *ends: _powers(p, *ends) ** np.array([1, 1 / p]), a, b)
    (total,) = carried(lambda total: total ** (1 / p), _powers(p, a, b))
    return {"terms": _differences(pattern, a, b), "total": total}


def _euclidean_formula(a: Floats, b: Floats) -> Text:
    return say("√({terms}) = √{total}", **_under_root("({})²", 2, a, b))


def _chebyshev_formula(a: Floats, b: Floats) -> Text:
    a, b = carried(lambda a, b: abs(a - b).max(), a, b)
    return say("max({terms})", terms=_differences("|{}|", a, b, ", "))


def _minkowski_formula(p: float, a: Floats, b: Floats) -> Text:
    parts = _under_root(f"|{{}}|^{p:g}", p, a, b)
    return say("({terms})^(1/{p:g}) = {total}^(1/{p:g})", p=p, **parts)


def _with_p(metric: Metric, data: Table, argument: str | None) -> Metric:
    try:
        p = USUAL_P if argument is None else float(argument)
    except ValueError:
        p = math.nan
    if not 1 <= p <= LARGEST_P:
        raise Refusal(
            say(
                "minkowski takes a p from 1 to {most}, as in minkowski:3, not “{given}”. "
                "For an infinite p, use chebyshev.",
                most=LARGEST_P,
                given=argument,
            )
        )
    return replace(
        metric,
        name=f"minkowski:{p:g}",
        pairwise=partial(norm_distances, p),
        formula=partial(_minkowski_formula, p),
        centre={1.0: MEDIAN, 2.0: MEAN}.get(p),
        norm=p,
    )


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
    partial(_sum_formula, "|{}|", 1),
    about=say("The sum of the differences: a walk along city blocks."),
    centre=MEDIAN,
    norm=1,
    properties=TRUE_METRIC,
)
sqeuclidean = Metric(
    "sqeuclidean",
    partial(kernel, "sqeuclidean"),
    partial(_sum_formula, "({})²", 2),
    about=say("The square of the straight line, which makes far points count for more."),
    centre=replace(MEAN, power=1),
)
chebyshev = Metric(
    "chebyshev",
    partial(norm_distances, math.inf),
    _chebyshev_formula,
    about=say("The largest difference in any one column."),
    norm=math.inf,
    properties=TRUE_METRIC,
)
minkowski = Metric(
    "minkowski",
    partial(norm_distances, USUAL_P),
    partial(_minkowski_formula, USUAL_P),
    about=say("Differences to the power p, as in minkowski:3. 1 is Manhattan and 2 is Euclidean."),
    norm=USUAL_P,
    properties=TRUE_METRIC,
    fit=_with_p,
)

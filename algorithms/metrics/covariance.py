"""The Mahalanobis distance, which measures in units of the table's own covariance."""

from dataclasses import replace
from functools import partial

import numpy as np

from clustep.algorithms.metrics.centres import MEAN
from clustep.algorithms.metrics.common import EPSILON, TRUE_METRIC, kernel, terms
from clustep.plugins import (
    Floats,
    Metric,
    Refusal,
    Table,
    Text,
    carried,
    difference,
    no_argument,
    norm_distances,
    operand,
    say,
)

WORST_CONDITION = 1e10


def _formula(inverse: Floats, a: Floats, b: Floats) -> Text:
    def stages(inverse: Floats, a: Floats, b: Floats) -> Floats:
        return np.asarray(float((a - b) @ inverse @ (a - b)) ** np.array([1, 0.5]))

    inverse, a, b = carried(stages, inverse, a, b)

    def term(i: int, j: int) -> str:
        weight = operand(inverse[i, j])
        first, second = difference(a[i], b[i]), difference(a[j], b[j])
        return f"{weight}×({first})²" if i == j else f"2×{weight}×({first})×({second})"

    return say(
        "√(ΔᵀS⁻¹Δ) = √({terms}) = √{total}",
        terms=terms(term, *np.triu_indices(len(a))),
        total=carried(np.sqrt, stages(inverse, a, b)[0])[0],
    )


def _fit(metric: Metric, data: Table, argument: str | None) -> Metric:
    no_argument(metric, argument)
    rows, columns = data.values.shape
    if rows <= columns:
        raise _singular(say("there must be more rows than columns"))
    covariance = np.atleast_2d(np.cov(data.values - data.values[0], rowvar=False))
    deviations = np.sqrt(covariance.diagonal())
    if not deviations.all():
        raise _singular(say("{column} is constant", column=data.columns[int(deviations.argmin())]))
    # Through the correlations, so that the columns' units have no say in what is singular.
    units = np.outer(deviations, deviations)
    spreads, directions = np.linalg.eigh(covariance / units)
    if spreads[0] * WORST_CONDITION < spreads[-1]:
        tied = [data.columns[j] for j in np.flatnonzero(np.abs(directions[:, 0]) > 1e-4).tolist()]
        raise _singular(say("one of {columns} follows from the rest", columns=tied))
    scaled_inverse = np.linalg.inv(covariance / units)
    inverse = np.where(np.abs(scaled_inverse) > 64 * EPSILON, scaled_inverse, 0) / units
    stored = (np.abs(data.values).max(axis=0) / deviations).max() / np.sqrt(spreads[0])
    return replace(
        metric,
        pairwise=partial(kernel, "mahalanobis", VI=inverse),
        formula=partial(_formula, inverse),
        tolerance=float(8 * EPSILON * (stored + spreads[-1] / spreads[0])),
    )


def _singular(cause: Text) -> Refusal:
    return Refusal(
        say(
            "The covariance matrix is singular, so there is no Mahalanobis distance: {cause}. "
            "Leave a column out with --columns, or choose another --metric.",
            cause=cause,
        )
    )


mahalanobis = Metric(
    "mahalanobis",
    partial(norm_distances, 2),  # until a table gives it a covariance
    about=say("Euclidean, once the columns' spreads and correlations are taken out (S: n − 1)."),
    centre=replace(MEAN, objective=None, least_squares=False),
    properties=TRUE_METRIC,
    fit=_fit,
)

"""The first Gaussians: at named rows, or fitted to the clusters of k-means."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np

from clustep.algorithms.gmm.fitting import gaussian_lines, gaussians
from clustep.algorithms.gmm.mixture import Mixture, Sample
from clustep.algorithms.kmeans.draws import draw_rows
from clustep.algorithms.rows import cluster_count, named_start
from clustep.plugins import (
    Centres,
    Floats,
    Highlight,
    Ints,
    Metric,
    Partition,
    Refusal,
    Step,
    Table,
    breaking_ties,
    by_earliest_row,
    later,
    say,
    sentences,
)

TRIES = 5
MOST_ROWS_TRIED = 500
MOST_ROUNDS = 30


def choose_start(
    sample: Sample,
    metric: Metric,
    rng: np.random.Generator,
    k: int | None,
    start: Sequence[int] | None,
    variance: float | None,
) -> Generator[Step, None, Mixture]:
    """Yield the step that places the first Gaussians, and return them."""
    data, rows = sample.data, []
    if start is None:
        k = cluster_count(data, k)
        labels = _kmeans_labels(sample, metric, rng, k)
        mixture = sample.maximise((labels == np.arange(k)[:, None]).astype(np.float64))
        place = say("Fit a Gaussian to each of the {k} clusters of k-means on z-scores.", k=k)
        shape = None
    else:
        rows = named_start(data, k, start)
        mixture = _alike(data.points[rows], sample.variances)
        place = say(
            "Centre a Gaussian on each of the rows {rows}.", rows=[data.names[row] for row in rows]
        )
        shape = say("Give them equal weights, and the columns' own variances.")
    if variance is not None:
        if variance < sample.variances.max() * 1e-100:
            raise Refusal(say("--variance is far too small for these columns. Leave it out."))
        mixture = _alike(mixture.means, np.full(len(data.columns), variance))
        shape = say("Give them equal weights, and the variance {v} in every column.", v=variance)
    yield Step(
        1,
        sentences(place, shape, say("Each ellipse is two standard deviations out.")),
        [Centres(mixture.means)],
        marks=[mixture.ellipses(), Highlight(rows)],
        stage=say("start"),
        working=later(gaussian_lines, mixture),
        sheet=later(gaussians, data, mixture),
    )
    return mixture


def _alike(means: Floats, variances: Floats) -> Mixture:
    k = len(means)
    return Mixture(np.full(k, 1 / k), means, np.tile(np.diag(variances), (k, 1, 1)))


def _kmeans_labels(sample: Sample, metric: Metric, rng: np.random.Generator, k: int) -> Ints:
    """The best of a few starts on some of the rows, carried on with them all."""
    points = sample.data.points
    scores = (points - points[0]) / np.sqrt(sample.variances)
    some = Table(scores[np.sort(rng.permutation(len(scores))[: max(MOST_ROWS_TRIED, 20 * k)])])
    metric = replace(metric, tolerance=1e-12)
    with breaking_ties(None):
        starts = [draw_rows(some, metric, rng, k, "kmeans++") for _ in range(TRIES)]
        tries = [Partition(some.points, metric, some.points[rows]) for rows in starts]
        for each in tries:
            each.converge(MOST_ROUNDS)
        clusters = Partition(scores, metric, min(tries, key=Partition.objective).centres)
        clusters.converge(1)
    return by_earliest_row(clusters.labels)

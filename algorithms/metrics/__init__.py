"""The built-in metrics."""

from clustep.algorithms.metrics.norms import euclidean, manhattan

METRICS = [euclidean, manhattan]

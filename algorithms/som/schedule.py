"""What each epoch works with: its rate, its radius and its rows."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from clustep.algorithms.som.lattice import Lattice
from clustep.plugins import Ints

Order = Literal["table", "shuffled"]

MOST_IN_ORDER = 20
MOST_IN_EPOCH = 2000
LAST_SHARE = 0.08  # of the first rate and radius, by the last epoch


def schedule(
    lattice: Lattice, epochs: int, rate: float, radius: float | None, decay: float | None
) -> Iterator[tuple[float, float]]:
    """Each epoch's rate and radius. Defaults are round, so that those shown are those used."""
    if radius is None:
        radius = round(max(lattice.shape) / 3, 1)
    if decay is None:
        decay = max(0.5, round(LAST_SHARE ** (1 / max(1, epochs - 1)), 2 if epochs < 50 else 4))
    for epoch in range(epochs):
        yield rate * decay**epoch, radius * decay**epoch


def presented(size: int, order: Order | None, rng: np.random.Generator) -> Ints:
    """The rows of one epoch. Shuffled, a long table gives a fresh sample each time."""
    if order == "table" or (order is None and size <= MOST_IN_ORDER):
        return np.arange(size)
    return rng.choice(size, min(size, MOST_IN_EPOCH), replace=False)

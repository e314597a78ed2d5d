"""The one door to plotext, which draws every chart's axes and curves.

plotext ends the whole process on a line that is not finite or runs far off the plot, and its
figure is global. So it gets only cell positions inside the plot, from one thread at a time.
"""

import threading
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from clustep.core.arrays import Floats

Ticks = tuple[tuple[int, str], ...]
"""The cells that have a tick, counted from the left or the bottom, and their labels."""

_lock = threading.Lock()


@lru_cache(512)
def axes(width: int, height: int, x_ticks: Ticks, y_ticks: Ticks) -> NDArray[np.uint32]:
    """The characters of an empty plot of `width` by `height`, with its left and bottom axes."""
    return _built(width, height, (x_ticks, y_ticks), [], [])


def curve(width: int, height: int, xs: Floats, ys: Floats) -> NDArray[np.uint32]:
    """The braille of a line through these positions, measured in cells."""
    inside = np.clip(np.nan_to_num([xs, ys]), 0.01, [[width - 0.01], [height - 0.01]])
    return _built(width, height, ((), ()), *inside.tolist())


def _built(
    width: int, height: int, ticks: tuple[Ticks, Ticks], xs: list[float], ys: list[float]
) -> NDArray[np.uint32]:
    import plotext

    left = len(ticks[1][0][1]) + 1 if ticks[1] else 0
    below = 2 if ticks[0] else 1 if left else 0
    with _lock:
        figure = plotext.figure
        plotext.terminal.limit(False, False)
        figure.clear()
        figure.plot_size(width + left, height + below)
        figure.axes(False)
        for axis, side, size, marked in zip("xy", ("lower", "left"), (width, height), ticks):
            figure.axes(bool(left), axis=axis, side=side)
            ruler = figure.ruler(axis).lim(0, size).alignment(lim="edge")
            if marked:
                ruler.ticks([cell + 0.5 for cell, _ in marked], [label for _, label in marked])
            else:
                ruler.frequency(0)
        if xs:
            figure.draw(figure.signal(xs, ys, marker="braille").lines())
        text = figure.build().string(colorless=True).replace("\n", "")
    return np.frombuffer(text.encode("utf-32-le"), np.uint32).reshape(height + below, width + left)

"""What every benchmark reports, and how it is timed."""

import gc
import time
from collections.abc import Callable
from typing import NamedTuple


class Ratio(NamedTuple):
    """One piece of work done both ways. Less is better, in seconds unless `unit` says not."""

    work: str
    peer: str
    ours: float
    theirs: float
    unit: str = "s"


def best_of(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of several timings, in seconds."""
    timings = []
    for _ in range(repeats):
        gc.collect()
        began = time.perf_counter()
        work()
        timings.append(time.perf_counter() - began)
    return min(timings)

"""Checks on k and on named starting rows, for every method that takes them."""

from collections.abc import Sequence

import numpy as np

from clustep.plugins import Refusal, Table, say

USUAL_K = 3


def cluster_count(data: Table, k: int | None, started: int | None = None) -> int:
    """k, or the number of starting places, or the usual k. Refused above the distinct rows."""
    if k is not None and started is not None and k != started:
        raise Refusal(
            say(
                "--k is {k}, but {n:starting centre is|starting centres are} given. "
                "Give {k} of them, or leave out --k.",
                k=k,
                n=started,
            )
        )
    wanted = k or started or USUAL_K
    distinct = _distinct_rows(data, wanted)
    if (k or started) and distinct < wanted:
        raise Refusal(
            say(
                "Cannot make {k} clusters from {n:distinct row|distinct rows}. "
                "Choose a k of at most {n}.",
                k=wanted,
                n=distinct,
            )
        )
    return min(wanted, distinct)


def named_start(data: Table, k: int | None, start: Sequence[int]) -> list[int]:
    """The rows of `--start`, if they can each begin a cluster."""
    cluster_count(data, k, len(start))
    for row in start:
        if start.count(row) > 1:
            raise Refusal(
                say("--start names {name} twice. Name different rows.", name=data.names[row])
            )
    return list(start)


def _distinct_rows(data: Table, enough: int) -> int:
    """Their number, counted only until there are `enough`."""
    count = len(np.unique(data.values[: 10 * enough], axis=0))
    return count if count >= enough else len(np.unique(data.values, axis=0))

"""What methods share about rows: checks on k and on a named start, and ways to show them."""

from collections.abc import Callable, Sequence

import numpy as np

from clustep.plugins import (
    Assign,
    Floats,
    Ints,
    Refusal,
    Series,
    Sheet,
    Step,
    Table,
    Text,
    carried,
    distinct,
    joined,
    later,
    operand,
    say,
)

USUAL_K = 3
MOST_MARKED = 24
MOST_ROWS_BY_HAND = 12  # A learner is not asked for a sum over more.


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
    found = _distinct_rows(data, wanted)
    if (k or started) and found < wanted:
        raise too_few_rows(wanted, found)
    return min(wanted, found)


def too_few_rows(k: int, found: int) -> Refusal:
    return Refusal(
        say(
            "Cannot make {k} clusters from {n:distinct row|distinct rows}. "
            "Choose a k of at most {n}.",
            k=k,
            n=found,
        )
    )


def named_start(data: Table, k: int | None, start: Sequence[int]) -> list[int]:
    """The rows of `--start`, if they can each begin a cluster."""
    cluster_count(data, k, len(start))
    for row in start:
        if start.count(row) > 1:
            raise Refusal(
                say("--start names {name} twice. Name different rows.", name=data.names[row])
            )
    return list(start)


def measuring_sheet(data: Table, row: int, names: Sequence[object], others: Floats) -> Sheet:
    """What a learner needs to find the distances from `row` to the points `others`."""
    if data.kind == "distances":
        distances = data.values[row, others[:, 0].astype(np.intp)]
        return Sheet(say("Distances"), ["", data.names[row]], list(zip(names, distances)))
    rows = [[name, *point] for name, point in zip(names, others)]
    return Sheet(
        say("Coordinates"), ["", *data.columns], [[data.names[row], *data.points[row]], *rows]
    )


def written_sum(terms: Floats, total: float | None = None) -> Text:
    """A sum written out, with its result."""
    parts = joined("", carried(np.sum, terms)[0], most=12).parts
    written = joined(" + ", [operand(x) if isinstance(x, float) else x for x in parts])
    result = terms.sum() if total is None else total
    return joined(" = ", [written, result] if len(terms) > 1 else [result])


def row_by_row(rows: Ints, labels: Ints, step: Callable[[int, int], Step]) -> Series:
    """Steps that give each of `rows` its label in turn, worded by `step(row, position)`."""
    return Series(Assign(labels, rows), later(_worded, step, rows))


def _worded(step: Callable[[int, int], Step], rows: Ints, position: int) -> Step:
    return step(int(rows[position]), position)


def _distinct_rows(data: Table, enough: int) -> int:
    """Their number, counted only until there are `enough`."""
    count = len(distinct(data.values[: 10 * enough])[0])
    return count if count >= enough else len(distinct(data.values)[0])

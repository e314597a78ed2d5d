"""Running again with ties broken in other ways, in search of a learner's answer."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from clustep.core.run import Run
from clustep.core.ties import breaking_ties
from clustep.teaching.marking.parts import Part

Script = tuple[int, ...]
"""The candidate to take at each tie in turn; after its end, the first."""


@dataclass(frozen=True)
class _Tie:
    candidates: int
    step: int
    """How many steps stood when it came up. No choice can change those."""


@dataclass(frozen=True, eq=False)
class Search:
    run: Run
    """One that gives the answer, or else the nearest to it."""
    found: bool
    by_usual_rule: bool
    complete: bool = True
    """Whether, short of finding it, every way was tried that might have."""


def search(start: Callable[[], Run], parts: Sequence[Part], most: int) -> Search:
    """Try up to `most` ways to break the ties, going on from those that came nearest."""
    nearest = start().finished()
    if _gives(nearest, parts):
        return Search(nearest, found=True, by_usual_rule=True)
    order, seen = count(), set[Hashable]()
    waiting: list[tuple[float, int, Script]] = [(0, 0, ())]
    best = _closeness(nearest, parts)
    for _ in range(most):
        if not waiting:
            break
        script = heapq.heappop(waiting)[2]
        run, ties = _replayed(start(), script)
        if run.problem:
            continue
        if _gives(run, parts):
            return Search(run, found=True, by_usual_rule=False)
        if (closeness := _closeness(run, parts)) > best:
            nearest, best = run, closeness
        for other in _departures(run, ties, script, parts, seen):
            heapq.heappush(waiting, (-closeness, -next(order), other))
    return Search(nearest, found=False, by_usual_rule=False, complete=not waiting)


def _gives(run: Run, parts: Sequence[Part]) -> bool:
    return all(part.fits(run, run.result) for part in parts)


def _closeness(run: Run, parts: Sequence[Part]) -> float:
    return sum(part.closeness(run) for part in parts)


def _replayed(run: Run, script: Script) -> tuple[Run, list[_Tie]]:
    ties: list[_Tie] = []

    def choose(candidates: int) -> int:
        ties.append(_Tie(candidates, len(run)))
        return script[len(ties) - 1] if len(ties) <= len(script) else 0

    with breaking_ties(choose):
        return run.compute(), ties


def _departures(
    run: Run, ties: list[_Tie], script: Script, parts: Sequence[Part], seen: set[Hashable]
) -> Iterator[Script]:
    """The scripts that follow this one up to a later tie, and there choose otherwise."""
    taken = script + (0,) * (len(ties) - len(script))
    for position, tie in enumerate(ties[len(script) :], len(script)):
        if position == len(script) or tie.step != ties[position - 1].step:
            state = run.before(tie.step)
            if any(part.ruled_out(run, state) for part in parts):
                return
        # The same branches, grown in another order, lead on to the same trees.
        if state.tree and not state.divisive and position and tie.step > ties[position - 1].step:
            nodes = range(state.tree.size, state.tree.size + state.made)
            branches = frozenset(state.tree.members(node).tobytes() for node in nodes)
            if (place := (tie.step, branches)) in seen:
                return
            seen.add(place)
        yield from ((*taken[:position], other) for other in range(1, tie.candidates))

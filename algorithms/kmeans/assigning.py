"""The assignment step: its table of distances, and its finer steps, one for each point."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustep.plugins import (
    UNASSIGNED,
    Assign,
    Cell,
    Floats,
    Highlight,
    Ints,
    Lines,
    Mark,
    Metric,
    Pages,
    Pick,
    Reassigned,
    Restart,
    Row,
    Series,
    Sheet,
    Step,
    Table,
    Text,
    breaking_ties,
    joined,
    later,
    listed,
    nearest,
    say,
    sentences,
)

MOST_MARKED = 24
MOST_CENTRES_WORKED = 12


@dataclass(frozen=True, eq=False)
class Assignment:
    """One round's centres and changes, from which the rest is worked out again on demand."""

    data: Table
    metric: Metric
    centres: Floats
    number: int
    changed: Reassigned
    restarts: tuple[Restart, ...] = ()

    @property
    def stage(self) -> Text:
        return say("round {n}", n=self.number)

    def step(self) -> Step:
        rows, example = self.changed.rows, self._example()
        marks: list[Mark] = []
        if len(self.data) <= MOST_MARKED:
            labels = self._labels(0, len(self.data))[1]
            marks.append(Lines(self.data.points, self.centres[labels], labels, measured=True))
        if self.number > 1 and len(rows) <= MOST_MARKED:
            marks.append(Highlight(rows))
        return Step(
            2,
            self._text(),
            [Assign(self.changed.new, rows)],
            marks=marks,
            stage=self.stage,
            working=later(self._working, example),
            sheet=later(self._sheet, example, len(self.data)),
            into=later(self._each_point),
            questions=later(self._questions, example),
        )

    def _example(self) -> int:
        """The row whose arithmetic is written out: one that tied or changed, if any did."""
        if len(self.changed.tied):
            return int(self.changed.tied[0])
        if self.number > 1:
            return int(self.changed.rows[0]) if len(self.changed.rows) else 0
        away = self.metric(self.data.points[:MOST_MARKED], self.centres).min(axis=1) > 0
        return int(away.argmax())

    def _text(self) -> Text:
        rows, tied = self.changed.rows, self.changed.tied
        if self.number == 1:
            outcome = None
        elif len(rows) == 0:
            outcome = say("None changes cluster.")
        else:
            names = self.data.group(rows)
            outcome = say(
                "{n:point changes|points change} cluster: {names}.", n=len(rows), names=names
            )
        tie = say(
            "There is a tie for {names}: the earliest centre wins.", names=self.data.group(tied)
        )
        return sentences(
            say("Assign each point to its nearest centre."), outcome, tie if len(tied) else None
        )

    def _labels(self, start: int, stop: int) -> tuple[Ints, Ints, Floats]:
        """The old and new clusters of these rows, and their distances to the centres."""
        distances = self.metric(self.data.points[start:stop], self.centres)
        with breaking_ties(None):
            new = nearest(distances, self.metric.tolerance)
        within = slice(*np.searchsorted(self.changed.rows, [start, stop]))
        rows, old = self.changed.rows[within] - start, new.copy()
        old[rows], new[rows] = self.changed.old[within], self.changed.new[within]
        return old, new, distances

    def final_labels(self) -> Ints:
        """Every row's cluster once empty clusters have restarted."""
        labels = self._labels(0, len(self.data))[1]
        for restart in self.restarts:
            labels[restart.row] = restart.cluster
        return labels

    def distance_line(self, row: int, cluster: int) -> Text:
        worked = self.metric.worked(self.data.points[row], self.centres[cluster])
        name = self.data.names[row]
        return say("d({name}, μ{j}) = {worked}", name=name, j=cluster + 1, worked=worked)

    def _working(self, row: int) -> list[Text]:
        _, (new,), (distances,) = self._labels(row, row + 1)
        nearer = np.sort(np.argsort(distances, kind="stable")[:MOST_CENTRES_WORKED])
        verdict = say(
            "min({distances}) = {least}, so {name} goes to cluster {j}",
            distances=joined(", ", distances, MOST_CENTRES_WORKED),
            least=distances[new],
            name=self.data.names[row],
            j=new + 1,
        )
        return [*(self.distance_line(row, int(j)) for j in nearer), verdict]

    def _sheet(self, focus: int, reached: int) -> Sheet:
        centres = [Cell(f"μ{j + 1}", cluster=j) for j in range(len(self.centres))]
        return Sheet(
            say("Distances to the centres"),
            [say("row"), *centres, say("was"), say("now")],
            Pages(len(self.data), later(self._rows, reached)),
            focus=(focus, 0),
        )

    def _rows(self, reached: int, start: int, stop: int) -> list[Row]:
        rows: list[Row] = []
        for row, old, new, distances in zip(range(start, stop), *self._labels(start, stop)):
            was = "" if old == UNASSIGNED else Cell(old + 1, cluster=int(old))
            cells = [Cell(distance, chosen=j == new) for j, distance in enumerate(distances)]
            now = Cell(new + 1, chosen=UNASSIGNED != old != new, cluster=int(new))
            if row < reached:
                rows.append([self.data.names[row], *cells, was, now])
            else:
                rows.append([self.data.names[row], *[""] * len(cells), was, ""])
        return rows

    def _each_point(self) -> Iterator[Series]:
        yield Series(Assign(self._labels(0, len(self.data))[1]), later(self._point_step))

    def _point_step(self, row: int) -> Step:
        (old,), (new,), (distances,) = self._labels(row, row + 1)
        name = self.data.names[row]
        if old == UNASSIGNED:
            text = say("{name} is nearest to μ{j}, so it joins cluster {j}.", name=name, j=new + 1)
        elif old == new:
            text = say("{name} is still nearest to μ{j}, so it stays.", name=name, j=new + 1)
        else:
            text = say(
                "{name} is now nearest to μ{j}, so it moves from cluster {i} to cluster {j}.",
                name=name,
                i=old + 1,
                j=new + 1,
            )
        tied = [f"μ{j + 1}" for j in self._as_near(distances)]
        tie = say("It is a tie between {centres}: the earliest wins.", centres=listed(tied))
        clusters = np.arange(len(self.centres))
        return Step(
            2,
            sentences(text, tie if len(tied) > 1 else None),
            marks=[
                Lines(self.data.points[row], self.centres, clusters, measured=True),
                Highlight(row),
            ],
            stage=self.stage,
            working=later(self._working, row),
            sheet=later(self._sheet, row, row + 1),
            questions=later(self._questions, row),
        )

    def _as_near(self, distances: Floats) -> list[int]:
        return list(np.flatnonzero(distances <= distances.min() + self.metric.tolerance).tolist())

    def _questions(self, row: int) -> list[Pick]:
        clusters, here = range(len(self.centres)), self.data.points[row]
        if len(clusters) == 1:
            return []
        centres = [[Cell(f"μ{j + 1}", cluster=j), *self.centres[j]] for j in clusters]
        name = self.data.names[row]
        question = Pick(
            say("Which centre takes {name}?", name=name),
            [f"μ{j + 1}" for j in clusters],
            self._as_near(self.metric(here, self.centres)),
            [self.distance_line(row, j) for j in clusters],
            marks=[Highlight(row)],
            given=Sheet(say("Coordinates"), ["", *self.data.columns], [[name, *here], *centres]),
        )
        return [question]

"""Reading a trained map: its U-matrix, and the groups of units between its ridges."""

from dataclasses import dataclass

import numpy as np

from clustep.algorithms.som.lattice import Lattice, unit_name
from clustep.algorithms.som.training import BLOCK
from clustep.plugins import (
    Assign,
    Cell,
    Centres,
    Change,
    Floats,
    Forest,
    Grid,
    Ints,
    Lines,
    Mark,
    Metric,
    Sheet,
    Spots,
    Step,
    Table,
    Text,
    by_earliest_row,
    joined,
    later,
    nearest,
    say,
    sentences,
    spanning_tree,
)

FEW_UNITS = 9  # So coarse a lattice has no ridges, and each of its units is a cluster.
RIDGE = 2  # A link this many times the median crosses a ridge.


@dataclass(frozen=True, eq=False)
class Map:
    data: Table
    metric: Metric
    lattice: Lattice
    units: Floats
    winners: Ints
    hits: Ints

    @classmethod
    def of(cls, data: Table, metric: Metric, lattice: Lattice, units: Floats) -> "Map":
        blocks = (data.points[start : start + BLOCK] for start in range(0, len(data), BLOCK))
        winners = np.concatenate(
            [nearest(metric(each, units), metric.tolerance) for each in blocks]
        )
        return cls(
            data, metric, lattice, units, winners, np.bincount(winners, minlength=len(units))
        )

    def read(self) -> Step:
        return Step(
            5,
            say(
                "The U-matrix holds each unit's mean distance to its neighbours on the lattice: "
                "low inside a cluster, and high on the ridges between clusters."
            ),
            marks=self.lattice.marks(self.units),
            stage=say("map"),
            working=later(self._highest),
            sheet=later(self._sheet, None),
            charts=later(self._charts),
        )

    def grouped(self, k: int | None) -> Step:
        live = np.flatnonzero(self.hits)
        changes: list[Change] = []
        links: list[Mark] = []
        working: list[Text] = []
        if (k is None and len(self.units) <= FEW_UNITS) or (k or 1) >= len(live):
            text: Text = say("Each unit that wins a row is a cluster.")
            members, groups = live, by_earliest_row(live)
            changes.append(Centres(self.units[live]))
        else:
            members = live[self.hits[live] > self.hits[live].mean() / 2]
            members = members if len(members) >= max(2, k or 0) else live
            pairs, lengths = spanning_tree(self.units[members], self.metric)
            pairs, lengths = pairs[lengths.argsort(kind="stable")], np.sort(lengths)
            kept, text, working = self._cut(lengths, k)
            groups = Forest(len(members)).merge(pairs, lengths).tree().labels(kept)
            ends = self.units[members[pairs[:kept]]]
            links = [Lines(ends[:, 0], ends[:, 1], groups[pairs[:kept, 0]])] if kept else []
        # A unit with few rows or none goes with the nearest that has enough.
        distances = self.metric(self.units, self.units[members])
        of_unit = groups[nearest(distances, self.metric.tolerance)]
        of_unit[members] = groups
        short = say(
            "Only {n:unit wins|units win} any rows, so there are fewer than {k} clusters. "
            "Try a larger --lattice.",
            n=len(live),
            k=k,
        )
        notes = [short] if k and k > len(live) else []
        return Step(
            6,
            sentences(text, say("Each row goes with its winning unit."), *notes),
            [Assign(of_unit[self.winners]), *changes],
            marks=[
                *self.lattice.marks(self.units, faint=True)[:-1],
                *links,
                Spots(self.units[members], groups),
            ],
            stage=say("map"),
            notes=notes,
            working=working or later(self._rows_won, live),
            sheet=later(self._sheet, of_unit),
            charts=later(self._charts),
        )

    def _cut(self, lengths: Floats, k: int | None) -> tuple[int, Text, list[Text]]:
        """How many of the links, shortest first, are kept, and why."""
        working: list[Text] = [
            say("A busy unit wins over half as many rows as the mean of the units that win any."),
            say("links, longest first: {lengths}", lengths=joined(", ", lengths[::-1], 12)),
        ]
        if k is not None:
            text = say(
                "Link the busy units, nearest first, until {k:group is|groups are} left.", k=k
            )
            return len(lengths) + 1 - k, text, working
        usual = float(np.median(lengths))
        kept = int(np.count_nonzero(lengths <= RIDGE * usual + self.metric.tolerance))
        text = say(
            "Link the busy units, nearest first, but not across a ridge: "
            "that leaves {n:group|groups}.",
            n=len(lengths) + 1 - kept,
        )
        ridge = say(
            "a ridge is longer than {times} × the median link = {times} × {usual} = {limit}",
            times=RIDGE,
            usual=usual,
            limit=RIDGE * usual,
        )
        return kept, text, [*working, ridge]

    def _rows_won(self, live: Ints) -> list[Text]:
        return [
            say(
                "{label}: {rows}",
                label=unit_name(unit),
                rows=self.data.group(np.flatnonzero(self.winners == unit)),
            )
            for unit in live[:FEW_UNITS].tolist()
        ]

    def _highest(self) -> list[Text]:
        heights = self.lattice.u_matrix(self.units).values.ravel()
        return [
            say(
                "U({unit}) = ({gaps}) / {n} = {height}",
                unit=unit_name(unit),
                gaps=joined(" + ", self.lattice.gaps(self.units, unit)),
                n=len(self.lattice.around(unit)),
                height=heights[unit],
            )
            for unit in sorted({int(heights.argmin()), int(heights.argmax())})
            if len(self.units) > 1
        ]

    def _charts(self) -> list[Grid]:
        hits = Grid(say("Rows won by each unit"), self.hits.reshape(self.lattice.shape))
        return [self.lattice.u_matrix(self.units), hits]

    def _sheet(self, groups: Ints | None) -> Sheet:
        heights = self.lattice.u_matrix(self.units).values.ravel()
        rows = [
            [
                Cell(unit_name(unit), cluster=None if groups is None else int(groups[unit])),
                heights[unit],
                self.hits[unit],
                *weights,
            ]
            for unit, weights in enumerate(self.units)
        ]
        header = [say("unit"), "U", say("rows"), *self.data.columns]
        return Sheet(say("The units' weights"), header, rows)

"""The tree so far: in box lines with names where the rows fit, and folded into braille if not."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from clustep.core.arrays import Floats, Ints
from clustep.core.run import Setup
from clustep.core.text import say
from clustep.core.tree import Tree
from clustep.views.canvas import Canvas, shortened, width_of
from clustep.views.look import ACCENT, BAD, BOLD, FAINT, MUTED, cluster_glyph, cluster_ink
from clustep.views.moment import Moment
from clustep.views.plot import Limits, Plot, plot_on
from clustep.views.scene import Scene

UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8
_LIGHT = " │││─┘┐┤─└┌├─┴┬┼"
_HEAVY = " ┃┃┃━┛┓┫━┗┏┣━┻┳╋"


@dataclass(frozen=True)
class _Drawing:
    """The merges from `first` up to `last` are drawn; `current` is this step's, if any."""

    tree: Tree
    moment: Moment
    first: int
    last: int
    current: int | None

    def middle(self, nodes: Ints) -> Floats:
        return self.tree.starts[nodes] + (self.tree.sizes[nodes] - 1) / 2

    def foot(self, nodes: Ints) -> Floats:
        """The height that a stem comes down to: the node's own, or 0 if that is not drawn."""
        merges = nodes - self.tree.size
        return np.where(merges >= self.first, self.tree.heights[merges.clip(0)], 0)

    def styles(self, merges: Ints) -> Ints:
        tree, state = self.tree, self.moment.state
        colours = self.moment.colours[tree.order[tree.starts[tree.size + merges]]]
        inks = np.array([cluster_ink(each) for each in colours.tolist()], dtype=int)
        inks[merges >= state.made] = MUTED if state.divisive else FAINT
        below = self.foot(tree.children[merges]).max(axis=1, initial=0)
        inks[tree.heights[merges] < below - self.moment.run.setup.metric.tolerance] = BAD
        return np.where(merges == self.current, np.where(inks == BAD, BAD, ACCENT) | BOLD, inks)


def draw_dendrogram(canvas: Canvas, scene: Scene, moment: Moment) -> None:
    state = moment.state
    assert state.tree is not None
    tree, made = state.tree, state.made
    ended = not scene.outer and moment.shown and moment.run.done
    ended = ended and moment.index == len(moment.run) - 1 and not scene.blind
    first, last = (made, len(tree)) if state.divisive else (0, made)
    if ended:
        first, last = 0, len(tree)
    elif scene.blind and not state.divisive:  # The order of the leaves would tell what is to come.
        tree = _so_far(tree, made)
    moved = moment.shown and moment.made_before != made
    current = (made if state.divisive else made - 1) if moved else None
    drawing = _Drawing(tree, moment, first, last, current)

    top = float(state.tree.heights.max(initial=0)) or 1
    names = _names(canvas, moment) if 2 * tree.size <= canvas.width else []
    slot = (canvas.width - 6) // tree.size
    tiers = 1 if max(map(width_of, names), default=0) < slot or canvas.height < 9 else 2
    area = canvas.part(height=canvas.height - tiers + 1)
    plot = plot_on(area, Limits(-0.5, tree.size - 0.5, 0, top), x_ticks=False)
    if plot is None:
        return
    left = plot.canvas.box.x - canvas.box.x
    floor = canvas.part(left, plot.canvas.height)
    order = _order(drawing, scene.blind and state.divisive)
    if tree.size <= plot.canvas.width * 2 // 3:
        _draw_boxes(plot, drawing)
        _draw_leaves(floor, plot, moment, order, names, tiers)
    else:
        _draw_folded(floor, plot, drawing, order)
    if ended and (level := cut_level(moment.run.setup, tree, made)) is not None:
        plot.level(level, ACCENT)


@lru_cache(2)
def _so_far(tree: Tree, made: int) -> Tree:
    sizes = tree.sizes[: tree.size + made]
    return replace(tree, children=tree.children[:made], sizes=sizes, heights=tree.heights[:made])


def _order(drawing: _Drawing, hide_splits: bool) -> Ints:
    order = drawing.tree.order
    if not hide_splits:
        return order
    begins = drawing.tree.boundaries(drawing.moment.state.made)
    return order[np.lexsort([order, np.searchsorted(begins, np.arange(len(order)), "right")])]


def _names(canvas: Canvas, moment: Moment) -> list[str]:
    return [canvas.look.word(name) for name in moment.run.setup.data.names]


def _draw_boxes(plot: Plot, drawing: _Drawing) -> None:
    tree, area = drawing.tree, plot.canvas
    nodes, merges = np.arange(len(tree.sizes)), np.arange(drawing.first, drawing.last)
    places = plot.cells(np.column_stack([drawing.middle(nodes), drawing.foot(nodes)]))
    xs, ys = places.astype(int).T.tolist()
    arms: dict[tuple[int, int], int] = {}
    styles: dict[tuple[int, int], int] = {}

    def join(x: int, y: int, to_x: int, to_y: int, style: int) -> None:
        cells = [
            (column, row)
            for column in range(min(x, to_x), max(x, to_x) + 1)
            for row in range(min(y, to_y), max(y, to_y) + 1)
        ]
        onward, back = (DOWN, UP) if x == to_x else (RIGHT, LEFT)
        for position, cell in enumerate(cells):
            reach = onward * (position < len(cells) - 1) | back * (position > 0)
            arms[cell] = arms.get(cell, 0) | reach
            if cell not in styles or style & BOLD:
                styles[cell] = style

    for merge, style in zip(merges.tolist(), drawing.styles(merges).tolist()):
        y, children = ys[tree.size + merge], tree.children[merge].tolist()
        join(xs[children[0]], y, xs[children[1]], y, style)
        for child in children:
            drawn = child - tree.size >= drawing.first
            join(xs[child], y, xs[child], ys[child] if drawn else area.height, style)
    for (x, y), reach in arms.items():
        area.write(x, y, (_HEAVY if styles[x, y] & BOLD else _LIGHT)[reach], styles[x, y])


def _draw_leaves(
    floor: Canvas, plot: Plot, moment: Moment, order: Ints, names: list[str], tiers: int
) -> None:
    """Each row's glyph on the axis and its name below, on alternate lines if names are long."""
    xs = plot.cells([(place, 0) for place in range(len(order))])[:, 0].astype(int).tolist()
    room = int(np.diff(xs[::tiers]).min(initial=floor.width)) - 1
    for place, (x, row) in enumerate(zip(xs, order.tolist())):
        colour = int(moment.colours[row])
        floor.write(x, 0, cluster_glyph(colour), cluster_ink(colour))
        if names and (room >= 3 or width_of(names[row]) <= room + 1):
            name = shortened(names[row], max(room, 2))
            left = min(max(0, x - (width_of(name) - 1) // 2), floor.width - width_of(name))
            floor.write(left, 1 + place % tiers, name, cluster_ink(colour))


def _draw_folded(floor: Canvas, plot: Plot, drawing: _Drawing, order: Ints) -> None:
    """Of the merges that meet in one column of dots, only the last is drawn."""
    tree, dots = drawing.tree, 2 * plot.canvas.width
    seams = _seams(tree)
    seams = np.where((seams >= drawing.first) & (seams < drawing.last), seams, -1)
    merges = np.maximum.reduceat(seams, np.arange(dots) * tree.size // dots)
    merges = np.unique(merges[merges >= 0])
    if drawing.current is not None:
        merges = np.append(merges, drawing.current)
    children, heights = tree.children[merges], tree.heights[merges]
    feet = np.where(np.isin(children - tree.size, merges), drawing.foot(children), 0)
    (left, right), styles = drawing.middle(children).T, drawing.styles(merges)
    corners = [(left, feet[:, 0]), (left, heights), (right, heights), (right, feet[:, 1])]
    path = np.array(corners).transpose(2, 0, 1)
    plot.lines(path[:, :-1].reshape(-1, 2), path[:, 1:].reshape(-1, 2), np.repeat(styles, 3))

    places = plot.cell_values()[0, :, 0].round().clip(0, tree.size - 1).astype(int)
    for x, colour in enumerate(drawing.moment.colours[order[places]].tolist()):
        if colour >= 0:
            floor.write(x, 0, cluster_glyph(colour), cluster_ink(colour))
    note = floor.look.word(say("{n} rows, folded to fit", n=tree.size))
    floor.write(max(0, (floor.width - width_of(note)) // 2), 1, note, MUTED)


@lru_cache(2)
def _seams(tree: Tree) -> Ints:
    """For each leaf's place, the merge that joins it to the leaf before; -1 for none."""
    seams = np.full(tree.size, -1)
    seams[tree.starts[tree.children[:, 1]]] = np.arange(len(tree))
    return seams


def cut_level(setup: Setup, tree: Tree, made: int) -> float | None:
    """A height between the merges made and the rest, unless a tie or an inversion leaves no gap."""
    if not 0 < made < len(tree):
        return None
    low, high = tree.heights[:made].max(), tree.heights[made:].min()
    if high - low <= setup.metric.tolerance:
        return None
    level = setup.parameters.get("threshold")
    given = isinstance(level, int | float) and low <= level < high
    return level if given else float(low + high) / 2

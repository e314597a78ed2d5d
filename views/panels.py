"""The side panels that a step can have, each under a name that a tab or a lesson can ask for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from clustep.core.text import Text, literal, say
from clustep.views.canvas import Canvas
from clustep.views.charts import draw_chart, draw_curve, draw_profiles, draw_sizes
from clustep.views.dendrogram import draw_dendrogram
from clustep.views.look import MUTED
from clustep.views.moment import Moment
from clustep.views.scene import Scene
from clustep.views.sheets import data_sheet, draw_sheet
from clustep.views.words import draw_pseudocode, draw_selected


@dataclass(frozen=True)
class Panel:
    name: str
    tab: Text
    title: Text
    draw: Callable[[Canvas], str | None]
    """May return a note for the bottom border."""


def table_panel(scene: Scene, moment: Moment) -> Panel:
    if scene.selected is not None and not scene.asking:
        draw = partial(draw_selected, row=scene.selected, moment=moment)
        return Panel("table", say("Point"), say("Selected point"), draw)
    sheet = moment.sheet or data_sheet(moment)
    return Panel(
        "table",
        say("Table"),
        sheet.title,
        partial(draw_sheet, sheet=sheet, moment=moment, scroll=scene.sheet_scroll),
    )


def algorithm_panel(moment: Moment) -> Panel:
    return Panel(
        "algorithm", say("Code"), say("Algorithm"), partial(draw_pseudocode, moment=moment)
    )


def chart_panels(scene: Scene, moment: Moment) -> list[Panel]:
    """The charts, the most telling first. There are at least two."""
    state, panels = moment.state, []
    if state.tree is not None:
        tree = partial(draw_dendrogram, scene=scene, moment=moment)
        title = say("Split height") if state.divisive else say("Merge height")
        panels += [
            Panel("tree", say("Tree"), say("Dendrogram"), tree),
            Panel("chart", say("Chart"), title, partial(_draw_heights, scene=scene, moment=moment)),
        ]
    for number, chart in enumerate(moment.charts[:3]):
        draw = partial(draw_chart, chart=chart)
        panels.append(Panel(f"step{number}", chart.title, chart.title, draw))
    figures = [
        Panel(
            f"chart{number or ''}" if state.tree is None else f"figure{number}",
            literal(name) if number else say("Chart"),
            literal(name),
            partial(_draw_figure, scene=scene, moment=moment, name=name),
        )
        for number, name in enumerate(list(scene.top[0].figures)[:3])
    ]
    profiles = []
    data = moment.run.setup.data
    if data.kind == "points":
        title = say("Cluster profiles, in z-scores")
        profiles = [
            Panel("profiles", say("Profiles"), title, partial(draw_profiles, moment=moment))
        ]
    # With two columns the picture says all that the profiles would.
    panels += [*profiles, *figures] if len(data.columns) > 2 else [*figures, *profiles]
    if state.tree is None:
        sizes = Panel(
            "sizes", say("Sizes"), say("Cluster sizes"), partial(draw_sizes, moment=moment)
        )
        panels.append(sizes)
    return panels


def _draw_heights(canvas: Canvas, scene: Scene, moment: Moment) -> None:
    state = moment.state
    assert state.tree is not None
    heights = state.tree.heights[::-1] if state.divisive else state.tree.heights
    done = len(heights) - state.made if state.divisive else state.made
    if scene.blind:
        heights = np.where(np.arange(len(heights)) < done, heights, np.nan)
    draw_curve(canvas, np.arange(1, len(heights) + 1), heights, done, done - 1)


def _draw_figure(canvas: Canvas, scene: Scene, moment: Moment, name: str) -> None:
    run, index = scene.top
    steps, values = np.array(run.figures[name]).T
    # A step's own figure is known only once all of its finer steps are made.
    shown = int(
        np.searchsorted(steps, index, "right" if moment.shown and not scene.outer else "left")
    )
    if shown == 0:
        canvas.write(1, canvas.height // 2, canvas.look.word(say("No value yet.")), MUTED)
        return
    if scene.blind:
        values[shown:] = np.nan
    draw_curve(canvas, steps.astype(int) + 1, values, shown, shown - 1)

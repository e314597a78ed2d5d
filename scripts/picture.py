"""Make the README's picture: play the real app in a pseudo-terminal, and keep its screens.

Run `python -m scripts.picture` from the project's folder.
"""

import re
from html import escape
from itertools import groupby
from pathlib import Path

import pyte

from benchmarks.terminal import CLUSTEP, Terminal

COLUMNS, LINES = 110, 31
WIDTH, HEIGHT = 8, 17  # of a cell
SECONDS_A_FRAME = 2
RIGHT, DOWN, UP = "\x1b[C", "\x1b[B", "\x1b[A"
PLAYS = {
    "kmeans eight-points --start A1,B1,C1": ["", RIGHT, DOWN + RIGHT, UP + RIGHT, RIGHT * 2, RIGHT],
    "single-linkage salesmen --metric manhattan": [RIGHT, RIGHT, RIGHT, RIGHT],
}
_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
# The arms of each box-drawing character. Fonts leave gaps between them, so they are paths.
_ARMS = {
    **dict(zip("─│╭╮╰╯┌┐└┘├┤┬┴┼", "lr ud rd ld ru lu rd ld ru lu udr udl lrd lru lrud".split())),  # noqa: SIM905
    **dict(zip("━┃┏┓┗┛┸┷┻", "lr ud rd ld ru lu lru lru lru".split())),  # noqa: SIM905
}
_REACH = {
    "l": f"h-{WIDTH / 2}",
    "r": f"h{WIDTH / 2}",
    "u": f"v-{HEIGHT / 2}",
    "d": f"v{HEIGHT / 2}",
}


def drawn(cells: pyte.Screen) -> str:
    parts: list[str] = []
    paths: dict[str, str] = {}
    for y in range(LINES):
        row = [(x, cells.buffer[y][x]) for x in range(COLUMNS)]
        for (ink, paper, reverse, bold), alike in groupby(row, _style):
            run = list(alike)
            letters = ""
            if reverse:
                box = f'x="{run[0][0] * WIDTH}" y="{y * HEIGHT}" width="{len(run) * WIDTH}"'
                parts.append(f'<rect {box} height="{HEIGHT}" fill="#{ink}"/>')
                ink = paper
            for x, cell in run:
                strokes = _strokes(cell.data, x * WIDTH, y * HEIGHT)
                paths[ink] = paths.get(ink, "") + strokes
                letters += " " if strokes else cell.data
            look = f'y="{y * HEIGHT + 13}" fill="#{ink}"' + ' font-weight="bold"' * bold
            for words in re.finditer(r"\S+( \S+)*", letters):
                left, length = (run[0][0] + words.start()) * WIDTH, len(words[0]) * WIDTH
                place = f'x="{left}" textLength="{length}"'
                parts.append(f"<text {place} {look}>{escape(words[0])}</text>")
    return "".join([*parts, *(f'<path stroke="#{ink}" d="{d}"/>' for ink, d in paths.items())])


def _style(placed: tuple[int, pyte.screens.Char]) -> tuple[str, str, bool, bool]:
    cell = placed[1]
    return cell.fg, cell.bg, cell.reverse, cell.bold


def _strokes(character: str, left: int, top: int) -> str:
    if "⠀" <= character <= "⣿":
        lit = (dot for bit, dot in enumerate(_DOTS) if ord(character) >> bit & 1)
        return "".join(f"M{left + 1 + 4 * x} {top + 2 + 4 * y}h2" for x, y in lit)
    x, y = left + WIDTH // 2, top + HEIGHT / 2
    if character in ("─", "━"):
        return f"M{left} {y}h{WIDTH}"
    return "".join(f"M{x} {y}{_REACH[arm]}" for arm in _ARMS.get(character, ""))


def main() -> None:
    frames = []
    for run, keys in PLAYS.items():
        with Terminal([*CLUSTEP, "show", *run.split(), "--lang", "en"], COLUMNS, LINES) as app:
            app.wait_for("step 1 of")
            for key in keys:
                app.send(key)
                app.settle(1)
                frames.append(drawn(app.cells))
            paper = app.cells.buffer[1][0].bg
    total, share = SECONDS_A_FRAME * len(frames), 100 / len(frames)
    groups = (
        f'<g opacity="{int(n == 1)}" style="animation-delay:{n * SECONDS_A_FRAME - total}s">'
        f"{frame}</g>\n"
        for n, frame in enumerate(frames)
    )
    Path("docs/picture.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {COLUMNS * WIDTH} {LINES * HEIGHT}" '
        'font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13.3">\n'
        f"<style>g{{animation:show {total}s step-end infinite}}path{{stroke-width:1.4}}"
        f"@keyframes show{{0%{{opacity:1}}{share}%,100%{{opacity:0}}}}</style>\n"
        f'<rect width="100%" height="100%" rx="6" fill="#{paper}"/>\n{"".join(groups)}</svg>\n',
        encoding="utf-8",
    )


if __name__ == "__main__":
    main()

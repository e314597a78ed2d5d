"""Text whose cells are set apart by spaces, though names and headings may hold spaces too."""

import re
from collections import Counter
from itertools import groupby, pairwise

from clustep.datasets.cells import is_number, is_word

_CELL = re.compile(r'"([^"]*)"|(\S+)')
_WIDE_SPACE = re.compile(r"\s{2,}|\t")
_MOST_STUDIED = 5000  # Lines. Longer files come from programs, which put no spaces in cells.


def split_aligned(text: str) -> list[list[str]]:
    """The rows of `text`, by the first way of splitting that makes them all of one length."""
    lines = text.removesuffix("\n").split("\n")
    rows = [_words(line) for line in lines]
    if len(lines) > _MOST_STUDIED:
        return rows
    body = _body(rows)
    if not body:
        return rows
    above = [i for i in range(body[0]) if rows[i]][-1:]
    if above and rows[above[0]][0] == "#" and len(rows[above[0]]) > len(rows[body[0]]):
        rows[above[0]].pop(0)  # As numpy.savetxt marks its header.
    header = above[0] if above else None
    ways = [
        rows,
        [_WIDE_SPACE.split(line.strip()) if line.strip() else [] for line in lines],
        [_with_names_joined(row) if i >= body[0] else row for i, row in enumerate(rows)],
    ]
    even = [way for way in ways if _is_even(way, body) and _numbers_apart(way, rows, body)]
    for way in even:
        if header is None or len(way[body[0]]) - len(way[header]) in (0, 1):
            return way
    placed = _by_position(lines, above + body) or _by_position(lines, body)
    if placed and not even and _numbers_apart(placed, rows, body):
        return [cells or row for cells, row in zip(placed, rows)]
    if even and header is not None and len(ways[1][header]) > 1:
        even[0][header] = ways[1][header]
    return even[0] if even else rows


def _words(line: str) -> list[str]:
    return [a or b for a, b in _CELL.findall(line)] if '"' in line else line.split()


def _body(rows: list[list[str]]) -> list[int]:
    """The rows of numbers, without a title or a footnote that holds a year."""
    counts = [sum(map(is_number, row[-8:])) for row in rows]
    body = [i for i, count in enumerate(counts) if count]
    usual = Counter(len(rows[i]) - counts[i] for i in body).most_common(1)
    for end in (0, -1):
        while len(body) > 2 and counts[body[end]] <= 2 and len(rows[body[end]]) > usual[0][0] + 3:
            body.pop(end)
    return body


def _with_names_joined(row: list[str]) -> list[str]:
    runs = groupby(row, is_word)
    return [cell for words, run in runs for cell in ([" ".join(run)] if words else run)]


def _is_even(rows: list[list[str]], body: list[int]) -> bool:
    return len({len(rows[i]) for i in body}) == 1


def _numbers_apart(way: list[list[str]], words: list[list[str]], body: list[int]) -> bool:
    """Whether `way` keeps each row's numbers in cells of their own, but for one in a name."""
    return way is words or not any(
        " " in cell and sum(not is_word(part) for part in cell.split()) > is_word(cell.split()[0])
        for i in body
        for cell in way[i]
        if cell
    )


def _by_position(lines: list[str], chosen: list[int]) -> list[list[str]] | None:
    """The `chosen` lines cut where all of them have a space, so that blanks keep their places."""
    if any("\t" in lines[i] for i in chosen):
        return None
    spread = {i: re.sub("[\u2e80-\ud7a3\uff01-\uff60]", "\\g<0>\0", lines[i]) for i in chosen}
    inked = {at for line in spread.values() for at, letter in enumerate(line) if letter != " "}
    cuts = [*sorted(at for at in inked if at - 1 not in inked), max(inked) + 1]
    rows: list[list[str]] = [[] for _ in lines]
    for i, line in spread.items():
        rows[i] = [line[a:b].replace("\0", "").strip() for a, b in pairwise(cuts)]
    filled = max(sum(map(bool, rows[i])) for i in chosen)
    return rows if len(cuts) - 1 <= filled + 1 and len(cuts) > 2 else None

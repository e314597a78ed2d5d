"""Where the table stands in a grid: under which titles and header, above which footnotes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clustep.core.arrays import Ints
from clustep.core.errors import Refusal
from clustep.core.text import Text, say
from clustep.datasets import headings
from clustep.datasets.cells import is_gap, is_number, is_word, quantity
from clustep.datasets.columns import Column, Grid, rows_of, span
from clustep.datasets.headers import header_of, is_numbered_header

_EDGE = 50  # Rows at each end that are studied.


@dataclass(frozen=True, eq=False)
class Frame:
    """Columns of equal length under their headings, which are "" where there are none."""

    headings: Sequence[str]
    columns: Sequence[Column]
    lines: Ints
    """The number that each row has in its file."""
    notes: Sequence[Text] = ()
    delimiter: str = ""
    lengths: Ints | None = None
    """In a text file, how many cells each row had."""
    categories: frozenset[int] = frozenset()
    """The columns that their source declares to be no measures."""
    index: bool = False
    """Whether the source declares that the first column names the rows."""

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def headed(self) -> bool:
        return any(self.headings)


class NoNumbers(Refusal):
    def __init__(self) -> None:
        super().__init__(
            say(
                "No column of numbers was found. If the cells were split wrongly, "
                "give --delimiter or --encoding."
            )
        )


def frame_of(grid: Grid, header: bool | None) -> Frame:
    lines = _filled_rows(grid.columns, np.arange(len(grid)))
    top = rows_of(grid.columns, lines[:_EDGE])
    numeric = _numeric_columns(top)
    if not numeric:
        raise NoNumbers
    start, heading = _start(grid, top, lines, numeric, header)
    titles, names = header_of(top[:start], numeric) if heading else (top[:start], [])
    bottom = lines[start:][-_EDGE:]
    footnotes = _footnotes(grid, bottom, numeric)
    body = lines[start : len(lines) - len(footnotes)]
    if not len(body):
        raise NoNumbers
    columns = [column[span(body)] for column in grid.columns]
    if names and grid.delimiter:
        names = _fitted(names[: grid.lengths[lines[start - 1]]], columns, body, grid.delimiter)
    names += [""] * (len(columns) - len(names))
    notes = [*grid.notes, *_skipped(titles, footnotes)]
    if not any(names) and header is None:
        notes.append(say("No row heads the columns. If the first does, give --header."))
    lengths = grid.lengths[body] if grid.delimiter else None
    return Frame(names, columns, body + 1, notes, grid.delimiter, lengths)


def _filled_rows(columns: Sequence[Column], rows: Ints) -> Ints:
    blank = rows
    for column in columns:
        blank = blank[column[span(blank)].blank()] if len(blank) else blank
    return np.delete(rows, blank)


def _numeric_columns(top: list[list[str]]) -> list[int]:
    rows = [row for row in top if any(map(is_number, row))]
    rows = rows[len(rows) // 3 :][-12:] if len(top[0] if top else ()) < 200 else rows[-3:]
    return [
        j
        for j, cells in enumerate(zip(*rows))
        if sum(map(is_number, cells)) >= max(1, sum(map(is_word, cells)))
    ]


def _start(
    grid: Grid, top: list[list[str]], lines: Ints, numeric: list[int], header: bool | None
) -> tuple[int, bool]:
    """The first row of data among `top`, and whether a header stands above it."""

    def count(i: int, test: type[bool] | object = is_number) -> int:
        return sum(map(test, (top[i][j] for j in numeric)))  # type: ignore[call-overload,no-any-return]

    def filled(i: int) -> int:
        return sum(map(bool, top[i]))

    def is_heading(i: int) -> bool:
        row = top[i]
        if i + 1 < len(top) and _is_short_header(grid, lines[i], lines[i + 1]):
            row = ["", *row]
        words = sum(is_word(row[j]) for j in numeric)
        return words > count(i) and 2 * words >= len(numeric) and filled(i) > (len(numeric) > 1)

    def is_detail(i: int) -> bool:
        """Such as "Year, 2024": a row with a number that stands above the header."""
        below = next((k for k in range(i + 1, min(i + 12, len(top) - 1)) if is_heading(k)), None)
        if top[i][0].startswith("#") and filled(i) != filled(-1):
            return True
        if below is None or count(below):
            return below is not None and filled(i) < filled(below)
        apart = lines[below] - lines[i] > below - i and count(i) == 1 and filled(i) <= 2
        wordy = grid.delimiter == " " and sum(map(is_word, top[i])) > count(i) + 1
        narrow = all(filled(k) < filled(below) for k in range(i, below))
        return narrow or wordy or (apart and not any(map(is_heading, range(i))))

    with_numbers = [i for i in range(len(top)) if count(i)]
    first = next((i for i in with_numbers if not is_heading(i) and not is_detail(i)), None)
    if first is None:
        first = with_numbers[-1]
    above = [i for i in range(first) if is_heading(i)]
    if header is False:
        return (above[-1] if above else first), False
    numbered = is_numbered_header(top[first], top[first + 1 :], numeric)
    if above and not (numbered and _spans(top[above[-1]], numeric)):
        last = above[-1]
        if last - 1 in above and _is_spoilt_data(top[last - 1], top[last], numeric):
            last -= 1
        return last + 1, True
    if numbered or header or _is_short_numbered(grid, top, lines, first):
        return first + 1, True
    # A triangle without its diagonal begins with a bare name, and a first row may be all gaps.
    while first and _is_empty_data(top[first - 1], top[first], numeric):
        first -= 1
    return first, False


def _is_short_header(grid: Grid, line: int, next_line: int) -> bool:
    length = grid.lengths[line]
    return bool(length + 1 == grid.lengths[next_line] and (length > 1 or grid.delimiter == " "))


def _is_short_numbered(grid: Grid, top: list[list[str]], lines: Ints, first: int) -> bool:
    """Whether years, say, head the columns, with no cell above the rows' names."""
    return (
        first + 1 < len(top)
        and _is_short_header(grid, lines[first], lines[first + 1])
        and is_number(top[first][0])
        and is_word(top[first + 1][0])
    )


def _spans(row: list[str], numeric: list[int]) -> bool:
    """Whether `row` heads groups of columns, and not each."""
    return len({row[j] for j in numeric} - {""}) < len(numeric) - 1 or not row[numeric[-1]]


def _is_spoilt_data(upper: list[str], lower: list[str], numeric: list[int]) -> bool:
    """Whether `lower` is no second row of the header, but data with words for its numbers."""
    cells = [lower[j] for j in numeric]
    if _spans(upper, numeric) or any(map(headings.is_unit, cells)):
        return False
    named = any(upper[0] in each for each in (headings.NAMES, headings.IDS)) or not upper[0]
    if named and lower[0] and lower[0] not in headings.NAMES and lower[0] not in headings.IDS:
        return True
    return len(set(cells)) == 1 < len(cells) or all(cell[:1].isdigit() for cell in cells)


def _is_empty_data(row: list[str], below: list[str], numeric: list[int]) -> bool:
    if not all(is_gap(row[j]) for j in numeric):
        return False
    return any(row[j] for j in numeric) or sum(is_number(below[j]) for j in numeric) == 1 < len(
        numeric
    )


def _footnotes(grid: Grid, lines: Ints, numeric: list[int]) -> list[list[str]]:
    """The last rows, from the first of them that is prose and no row with gaps or a typo."""
    rows, start = rows_of(grid.columns, lines), len(lines)
    for i in reversed(range(1, len(rows))):
        cells = [cell for cell in rows[i] if cell]
        numbers = sum(is_number(rows[i][j]) for j in numeric)
        marked = bool(cells) and headings.is_footnote(cells[0])
        if numbers and not (marked and numbers < len(numeric)):
            break
        apart = lines[i] - lines[i - 1] > 1 and lines[i - 1] - lines[max(i - 2, 0)] <= 1
        lone = len(cells) == 1 and is_word(cells[0])
        prose = lone and (len(cells[0]) > 24 or (0 in numeric and len(numeric) > 1))
        worded = grid.delimiter == " " and len(cells) > 2 and all(map(is_word, cells))
        if marked or prose or worded or (apart and all(map(is_word, cells))):
            start = i
    return rows[start:]


def _fitted(names: list[str], columns: list[Column], body: Ints, delimiter: str) -> list[str]:
    """The headings, each above its own column; refused if a row has more cells than they."""
    beyond = _filled_rows(columns[len(names) :], np.arange(len(body)))
    if not len(beyond):
        return names
    one_short = not len(_filled_rows(columns[len(names) + 1 :], np.arange(len(body))))
    if one_short and _names_rows(columns[0][:_EDGE].texts(), names, delimiter):
        triangle = abs(len(body) - len(names)) <= 1 and len(beyond) == 1
        if 2 * len(beyond) > len(body) or (triangle and beyond[0] in (0, len(body) - 1)):
            return ["", *names]
    if one_short and len(beyond) == len(body) and is_word(columns[len(names)].cell(0)):
        return names
    row = rows_of(columns, beyond[:1])[0]
    raise too_many_cells(int(body[beyond[0]]) + 1, row, len(names))


def too_many_cells(line: int, row: list[str], usual: int) -> Refusal:
    return Refusal(
        say(
            "Row {line} has {n} cells, but the table has {usual:column|columns}: {cells}. "
            "Put quotes round a name or number that holds the delimiter, "
            "or give --delimiter, --decimal or --no-header.",
            line=line,
            n=max(j for j, cell in enumerate(row, 1) if cell),
            usual=usual,
            cells=[shortened(cell) for cell in row if cell],
        )
    )


def _names_rows(cells: list[str], names: list[str], delimiter: str) -> bool:
    if names[0] in headings.NAMES or names[0] in headings.IDS:
        return False
    if all(cell.isdecimal() for cell in cells):
        numbers = [found.value for cell in cells if (found := quantity(cell))]
        # Under one heading, "1,5" is likelier a decimal comma than a name and a number.
        return all(a < b for a, b in pairwise(numbers)) and (len(names) > 1 or delimiter != ",")
    return 2 * sum(map(is_word, cells)) > len(cells)


def _skipped(titles: list[list[str]], footnotes: list[list[str]]) -> list[Text]:
    def quoted(rows: list[list[str]]) -> list[str]:
        return [f"“{shortened(' '.join(filter(None, row)))}”" for row in rows]

    notes: list[Text] = []
    if titles:
        notes.append(say("Skipped above the table: {rows}.", rows=quoted(titles)))
    if footnotes:
        notes.append(say("Skipped below the table: {rows}.", rows=quoted(footnotes)))
    return notes


def shortened(cell: str, most: int = 40) -> str:
    return cell if len(cell) <= most else f"{cell[: most - 1]}…"

"""The options that say how a table is to be read. None leaves the choice to the reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Reading:
    """Lists of columns may be typed as one string with commas."""

    columns: Sequence[str] | str | None = None
    names: str | None = None
    labels: str | None = None
    """The column of row names, and that of reference labels; "" for none."""
    sheet: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    kind: Literal["points", "distances", "similarities"] | None = None
    transpose: bool = False
    missing: Literal["drop", "mean", "zero"] | None = None
    sample: int | None = None
    lower_is_better: Sequence[str] | str | None = None
    higher_is_better: Sequence[str] | str | None = None

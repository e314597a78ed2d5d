"""Filling gaps and scaling, as the first steps of a run."""

from typing import Literal

from clustep.core.step import Step
from clustep.core.table import Table

Scale = Literal["none", "zscore", "minmax"]
Missing = Literal["drop", "mean", "zero"]


def prepare(table: Table, scale: Scale, missing: Missing) -> tuple[Table, list[Step]]:
    return table, []

"""From whatever the user names or passes to a table."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from clustep.core.dataset import Dataset
from clustep.core.errors import unknown
from clustep.core.table import Table
from clustep.core.text import say
from clustep.datasets.reading import Reading


@dataclass(frozen=True)
class Pasted:
    content: str | bytes
    title: str = ""


def load(source: Any, reading: Reading, bundled: Mapping[str, Dataset], seed: int = 0) -> Table:
    if not isinstance(source, str | Path):
        return source if isinstance(source, Table) else Table(np.asarray(source, dtype=float))
    if not Path(source).exists():
        return load_bundled(str(source), bundled, reading, seed)
    text = Path(source).read_text(encoding="utf-8")
    header, *rows = csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ",")
    rows = [row for row in rows if row and "NA" not in row[:6]]
    used = [j for j, cell in enumerate(rows[0]) if cell[0] in "-0123456789"]
    values = [
        [sum(float(p) * 60**i for i, p in enumerate(r[j].split(":")[::-1])) for j in used]
        for r in rows
    ]
    columns, lower = [header[j] for j in used], reading.lower_is_better
    labels = [j for j, name in enumerate(header) if name in ("class", "species")]
    return Table(
        np.array(values),
        [row[0] for row in rows] if header[0] in ("", "name") else (),
        columns,
        "distances" if columns == [row[0] for row in rows] else "points",
        Path(source).name,
        [row[labels[0]] for row in rows] if labels else None,
        [-1 if name in str(lower).split(",") else 1 for name in columns] if lower else None,
        frozenset(header[j] for j in used if ":" in rows[0][j]),
    )


def load_bundled(
    name: str, bundled: Mapping[str, Dataset], reading: Reading, seed: int = 0
) -> Table:
    name, _, size = name.partition(":")
    if name not in bundled:
        raise unknown(say("file or data set"), name, bundled)
    found = bundled[name]
    table = (
        found.load(int(size or found.size), np.random.default_rng(seed))
        if found.size
        else found.load()
    )
    return replace(table, title=name)

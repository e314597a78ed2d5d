"""From whatever the user names or passes to a table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clustep.core.dataset import Dataset
from clustep.core.table import Table
from clustep.datasets.reading import Reading


def load(source: Any, reading: Reading, bundled: Mapping[str, Dataset], seed: int = 0) -> Table:
    return source if isinstance(source, Table) else Table(np.asarray(source, dtype=float))

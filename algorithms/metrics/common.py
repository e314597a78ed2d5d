"""What the metrics share: SciPy's kernels, and the writing out of long sums."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clustep.plugins import Floats, Text, joined

TRUE_METRIC = ("symmetric", "identity", "triangle")
MOST_TERMS = 16
EPSILON = float(np.finfo(np.float64).eps)


def kernel(name: Any, a: Floats, b: Floats, **options: Any) -> Floats:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(a, b, name, **options))


def terms(term: Callable[..., object], *columns: Any, separator: str = " + ") -> Text:
    """`term` of the items of `columns`, place by place. Of many, the middle is never worded."""
    places = joined("", range(len(columns[0])), MOST_TERMS).parts
    worded = [term(*(each[i] for each in columns)) if isinstance(i, int) else i for i in places]
    return joined(separator, worded)

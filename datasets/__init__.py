"""Readers for users' tables, their preparation, and the bundled data."""

from clustep.core.dataset import Dataset
from clustep.datasets.bundled import BUNDLED
from clustep.plugins import hookimpl


@hookimpl
def clustep_datasets() -> list[Dataset]:
    return BUNDLED

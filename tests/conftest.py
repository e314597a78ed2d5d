import json
from dataclasses import dataclass

import numpy as np
import pytest

from clustep.analysis.recipe import Recipe
from clustep.cli import main
from clustep.core.table import Table
from clustep.datasets.loading import load
from clustep.datasets.reading import Reading
from clustep.plugins.registry import load_registry


@pytest.fixture(autouse=True)
def _own_home(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's own plugins, keys and language."""
    home = tmp_path_factory.mktemp("home")
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(variable, str(home))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture(scope="session")
def registry():
    return load_registry(third_party=False)


@pytest.fixture(scope="session")
def recipe_of(registry):
    """recipe_of("kmeans", data, k=2), where data is a bundled name, a Table or rows of numbers."""

    def make(algorithm, data, metric=None, scale="none", seed=0, **parameters):
        if isinstance(data, str):
            data = load(data, Reading(), registry.datasets, seed)
        elif not isinstance(data, Table):
            data = Table(np.array(data, dtype=float).reshape(len(data), -1))
        return Recipe(algorithm, data, parameters, metric, scale, seed=seed)

    return make


@pytest.fixture(scope="session")
def run_of(registry, recipe_of):
    """As recipe_of, but the finished run."""
    return lambda *arguments, **options: recipe_of(*arguments, **options).run(registry)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """cli("run", "kmeans", "athletes") runs the command in this process."""

    def call(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(list(map(str, arguments)))
        return Outcome(ended.value.code, *capsys.readouterr())

    return call

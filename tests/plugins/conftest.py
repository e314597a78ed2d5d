from textwrap import dedent, indent

import pytest

from clustep.plugins.registry import load_registry

IMPORTS = "import os, sys, time, numpy as np\nfrom clustep.plugins import *\n"


class Plugins:
    """Writes plugins, and ends their processes afterwards."""

    def __init__(self, folder):
        self.folder, self.registries = folder, []

    def write(self, source, name="my.py"):
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(IMPORTS + dedent(source), encoding="utf-8")
        return file

    def algorithm(self, body, parameters=""):
        """The source of an algorithm called mine."""
        head = f"@algorithm()\ndef mine(data, metric, rng{parameters}):\n"
        return head + indent('"""Mine.\n\n1. Work\n"""\n' + dedent(body).strip("\n"), "    ") + "\n"

    def load(self, *sources):
        files = [self.write(each, f"my{n or ''}.py") for n, each in enumerate(sources)]
        self.registries.append(load_registry(files))
        return self.registries[-1]

    def place(self, name="my.py"):
        """How an error at the line marked `# here` begins."""
        lines = (self.folder / name).read_text(encoding="utf-8").splitlines()
        return f"{name}, line {1 + [each.endswith('# here') for each in lines].index(True)}: "


@pytest.fixture
def plugins(tmp_path):
    made = Plugins(tmp_path)
    yield made
    for each in made.registries:
        each.close()


@pytest.fixture
def impatient(monkeypatch):
    """Call it once the plugin is loaded, so that a slow start is not taken for a hang."""
    return lambda seconds=1: monkeypatch.setenv("CLUSTEP_PLUGIN_SECONDS", str(seconds))

"""The examples and the tutorial, in an environment of their own."""

import json
import os
import re
import shlex
import shutil
import site
import subprocess
import sysconfig
import venv
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics.pairwise import haversine_distances

from clustep.analysis.conformance import assert_conforms
from clustep.plugins.registry import load_registry

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/plugins.md").read_text(encoding="utf-8").partition("## Reference")[0]


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs a line in a fresh environment, which borrows this one's packages to be quick."""
    home = tmp_path / "environment"
    venv.create(home, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", {"base": str(home), "platbase": str(home)})
    borrowed = "".join(f"import site; site.addsitedir({x!r})\n" for x in site.getsitepackages())
    Path(paths["purelib"], "borrowed.pth").write_text(borrowed)
    python = str(Path(paths["scripts"], "python"))
    programs = {
        "clustep": [python, "-P", "-c", "from clustep.cli import main; main()"],
        "pip": [python, "-m", "pip", "--disable-pip-version-check"],
        "pytest": [python, "-P", "-m", "pytest"],
    }
    monkeypatch.chdir(tmp_path)

    def run(line):
        program, *words = shlex.split(line)
        offline = ["--no-index", "--no-build-isolation"] * (program == "pip")
        done = subprocess.run([*programs[program], *words, *offline], capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    return run


def test_the_examples_install_and_work(shell):
    shutil.copytree(ROOT / "examples", "examples")
    shell("pip install examples/leader examples/fuzzy-c-means examples/haversine")
    assert re.search(r"leader +clustep-leader 0\.1\.0", shell("clustep plugins"))
    found = json.loads(shell("clustep run leader cities --metric haversine --radius 400 --json"))
    assert found["labels"] == [0, 0, 1, 1, 1, 2, 2, 3, 3]
    compared = json.loads(shell("clustep compare fuzzy-c-means kmeans blobs --k 3 --json"))
    assert compared["adjusted_rand"] > 0.9


def test_the_examples_are_right(recipe_of):
    registry = load_registry(sorted(ROOT.glob("examples/*/*.py")))
    haversine = registry.metric("haversine")
    assert_conforms(registry.algorithm("leader"), registry.algorithm("fuzzy-c-means"), haversine)

    places = registry.datasets["cities"].load().values
    assert np.allclose(haversine(places, places), 6371 * haversine_distances(np.radians(places)))
    fuzzy = recipe_of("fuzzy-c-means", "iris", k=3).run(registry)
    assert (np.diff([value for _, value in fuzzy.figures["J"]]) < 1e-9).all()
    shares, points = fuzzy.result.memberships, fuzzy.setup.data.points
    pulls = 1 / ((points[:, None] - fuzzy.centres) ** 2).sum(axis=2)
    assert np.allclose(shares, pulls / pulls.sum(axis=1, keepdims=True), atol=1e-3)
    assert np.allclose(fuzzy.centres, (shares**2).T @ points / (shares**2).sum(axis=0)[:, None])


def test_the_tutorial(shell):
    file, printed = Path("threshold.py"), []
    for language, block in re.findall(r"```(\w+)\n(.*?)```", TUTORIAL, re.DOTALL):
        heading, _, code = block.partition("\n")
        if language == "sh":  # The app needs a terminal.
            printed += [shell(x.replace(" show ", " run ")) for x in block.splitlines()]
        elif heading.endswith("at the end"):
            file.write_text(
                file.read_text().replace("import Assign", "import later, Assign") + code
            )
        elif heading.endswith("in the loop"):
            file.write_text(re.sub(r" {8}yield .*\n", code, file.read_text()))
        else:
            file.write_text(code)
    assert "Result: 4 clusters" in printed[0]
    assert "Every check passed" in printed[2] and "went the same way" in printed[3]
    assert "d(A1, C2) = " in shell(
        "clustep run threshold eight-points --radius 3 --plugin threshold.py"
    )

    shell("clustep plugins new my-distance --metric")
    assert "4 passed" in shell("pytest my-idea my-distance")
    assert "Not loaded" not in shell("clustep plugins --plugin my-idea/clustep_my_idea.py")

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import clustep
from clustep.plugins import Assign, Step, algorithm

POINTS = [[1, 1], [2, 1], [8, 9], [9, 9]]


def test_arrays_frames_paths_and_names_are_all_data(tmp_path):
    frame = pd.DataFrame(POINTS, columns=["x", "y"])
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    for data in (POINTS, np.array(POINTS), frame, path, str(path)):
        run = clustep.run("kmeans", data, k=2)
        assert run.labels.tolist() == [0, 0, 1, 1]
        assert run.centres.tolist() == [[1.5, 1], [8.5, 9]]
    run = clustep.run("single-linkage", "salesmen", metric="manhattan")
    assert run.linkage[:, 2].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"kk": 2}, "Did you mean “k”"), ({"scale": "z"}, "zscore"), ({"seed": -1}, "at least 0")],
)
def test_bad_options_raise_value_errors_with_the_cause(options, cause):
    with pytest.raises(ValueError, match=cause):
        clustep.run("kmeans", POINTS, **options)


def test_ones_own_algorithm_needs_no_registering():
    @algorithm()
    def halves(data, metric, rng):
        """Left and right.

        1. Split at the mean
        """
        yield Step(1, "Split.", Assign(data.values[:, 0] > data.values[:, 0].mean()))

    assert clustep.run(halves, POINTS).labels.tolist() == [0, 0, 1, 1]


def test_no_module_of_ours_needs_posix():
    script = """
import importlib, pkgutil, sys
import asyncssh, textual.app  # Libraries choose their own modules by the platform.
sys.modules.update(dict.fromkeys("fcntl termios tty pty pwd grp resource".split()))
import clustep
names = [each.name for each in pkgutil.walk_packages(clustep.__path__, "clustep.")]
print(len([importlib.import_module(name) for name in names]))
"""
    assert int(subprocess.check_output([sys.executable, "-P", "-c", script], text=True)) > 100

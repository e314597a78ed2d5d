"""`python -m benchmarks [NAME ...]` prints a Markdown table of Clustep beside its peers."""

import compileall
import os
import platform
import sys
from importlib import import_module

import clustep

NAMES = ("app", "kmeans", "trees", "methods", "judging", "reading", "classroom")


def written(value: float, unit: str) -> str:
    if unit == "s" and value < 1:
        value, unit = value * 1000, "ms"
    return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"


def main(names: list[str]) -> None:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {min(unknown)}. Choose from: {', '.join(NAMES)}.")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(clustep.__path__[0], quiet=1)  # as an install does
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Work | Beside | Clustep | Peer | Ratio |\n|---|---|--:|--:|--:|")
    for name in names or NAMES:
        for work, peer, ours, theirs, unit in import_module(f"benchmarks.{name}").measure():
            figures = f"{written(ours, unit)} | {written(theirs, unit)} | {theirs / ours:.3g}x"
            print(f"| {work} | {peer} | {figures} |", flush=True)


main(sys.argv[1:])

"""Every algorithm, metric and data set on offer, and each plugin that failed to load."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import pluggy

from clustep.core.algorithm import Algorithm
from clustep.core.dataset import Dataset
from clustep.core.errors import as_problem, unknown
from clustep.core.language import add_translations
from clustep.core.metric import Metric
from clustep.core.text import Text, say
from clustep.plugins import hooks

BUILT_IN = ("clustep.algorithms", "clustep.datasets")


@dataclass
class Registry:
    algorithms: dict[str, Algorithm] = field(default_factory=dict)
    metrics: dict[str, Metric] = field(default_factory=dict)
    datasets: dict[str, Dataset] = field(default_factory=dict)
    failures: list[tuple[str, Text]] = field(default_factory=list)
    """Each plugin that could not be used, with the reason."""

    def algorithm(self, name: str) -> Algorithm:
        if name not in self.algorithms:
            raise unknown(say("algorithm"), name, self.algorithms)
        return self.algorithms[name]

    def metric(self, name: str) -> Metric:
        if name not in self.metrics:
            raise unknown(say("metric"), name, self.metrics)
        return self.metrics[name]

    def add(self, plugin: object) -> None:
        """Take what the hooks of `plugin`, a module, offer."""
        manager = pluggy.PluginManager("clustep")
        manager.add_hookspecs(hooks)
        manager.register(plugin)
        manager.check_pending()
        for offered in manager.hook.clustep_algorithms():
            self.algorithms.update({each.name: each for each in offered})
        for offered in manager.hook.clustep_metrics():
            self.metrics.update({each.name: each for each in offered})
        for offered in manager.hook.clustep_datasets():
            self.datasets.update({each.name: each for each in offered})
        for offered in manager.hook.clustep_translations():
            for language, translations in offered:
                add_translations(language, translations)


def load_registry(files: Sequence[Path] = (), third_party: bool = True) -> Registry:
    """The built-ins and, unless `third_party` is false, installed plugins and `files`."""
    registry = Registry()
    for name in BUILT_IN:
        registry.add(import_module(name))
    for entry in entry_points(group="clustep") if third_party else ():
        try:
            registry.add(entry.load())
        except Exception as error:
            registry.failures.append((entry.name, as_problem(error).text))
    return registry

"""The choices that, with the data and the labels, fix a result."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from app.study.methods import AUTO, CLASSIFIERS, METHODS, NEAREST_MEAN, Choice, Method
from app.study.parameters import FILTERS, KERNEL, PARAMETERS, Settings

_DEFAULTS = {name: parameter.default for name, parameter in PARAMETERS.items()}


@dataclass(frozen=True)
class Recipe:
    """The AUTO classifier is a whole route, so it goes with the AUTO method only."""

    method_name: str = AUTO
    classifier_name: str = AUTO
    settings: Settings = field(default_factory=_DEFAULTS.copy)

    @property
    def method(self) -> Method:
        return METHODS["llda" if self.method_name == AUTO else self.method_name]

    @property
    def classifier(self) -> Choice:
        return CLASSIFIERS[NEAREST_MEAN if self.classifier_name == AUTO else self.classifier_name]

    @property
    def title(self) -> str:
        return f"{self.method.title} + {self.classifier.title.lower()}"

    @property
    def dims(self) -> int:
        return int(self.settings["dims"])

    @property
    def seed(self) -> int:
        return int(self.settings["seed"])

    @property
    def changed_settings(self) -> str:
        """Those that differ from their defaults, as text."""
        changed = [name for name, default in _DEFAULTS.items() if self.settings[name] != default]
        return "; ".join(f"{name}={self.settings[name]}" for name in changed)

    @property
    def filter_key(self) -> tuple[float, ...]:
        return tuple(self.settings[parameter.name] for parameter in FILTERS)

    @property
    def kernel_key(self) -> tuple[Any, ...]:
        return tuple(self.settings[parameter.name] for parameter in KERNEL)

    @property
    def space_key(self) -> tuple[Any, ...]:
        """Changes whenever the slow work that no label affects must be done again."""
        return (*self.filter_key, *self.kernel_key, self.method.standardised)

    def with_method(self, name: str) -> Self:
        implied = name != AUTO and self.classifier_name == AUTO
        classifier = NEAREST_MEAN if implied else self.classifier_name
        return replace(self, method_name=name, classifier_name=classifier)

    def with_classifier(self, name: str) -> Self:
        method = AUTO if name == AUTO else self.method_name
        return replace(self, method_name=method, classifier_name=name)

    def with_settings(self, **settings: float | str) -> Self:
        return replace(self, settings={**self.settings, **settings})

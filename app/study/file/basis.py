"""The columns, labels and recipe, to and from the study file. Samples go by id."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from algorithms.errors import InputError
from app.formats.dataset import Column, Dataset, Kind
from app.study.choices import AUTO, NONE
from app.study.file import schema
from app.study.labels import MOST_CLASSES, Labels, Origin
from app.study.parameters import Parameter
from app.study.recipe import CATALOGUES, PARAMETERS, Recipe
from app.study.roles import Roles
from app.study.study import Study


class Damage(InputError):
    """What is wrong with the file's content."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Damage(otherwise)


def origin_name(origin: int) -> schema.OriginName:
    return cast(schema.OriginName, Origin(origin).name.lower())


def write_basis(study: Study, columns: Iterable[str]) -> schema.Basis:
    labels, recipe, ids = study.labels, study.recipe, study.dataset.sample_ids
    known: dict[str, schema.Label] = {}
    weights = labels.weights
    for sample, place in np.argwhere(weights).tolist():
        origin = origin_name(labels.origin[sample])
        label = known.setdefault(ids[sample], {"weights": {}, "origin": origin})
        label["weights"][labels.names[place]] = float(weights[sample, place])
    return {
        "columns": {name: list(study.columns[name]) for name in columns},
        "labels": {"classes": list(labels.names), "known": known},
        "truth": study.truth_name,
        "recipe": {
            **write_route(recipe, {}),
            "group_column": recipe.group_name,
            "roles": {
                "project_only": sorted(recipe.roles.projected),
                "excluded": sorted(recipe.roles.excluded),
                "outside_refit": sorted(recipe.roles.out_of_focus),
            },
        },
    }


def write_route(recipe: Recipe, understood: Mapping[str, schema.Setting]) -> schema.Route:
    """With every setting but those that are `understood`, since defaults may change."""
    return {
        "selector": recipe.selector_name,
        "method": recipe.method_name,
        "classifier": recipe.classifier_name,
        "settings": {name: v for name, v in recipe.settings.items() if understood.get(name) != v},
    }


class BasisReader:
    """Makes studies of `dataset`, whose samples may differ from the file's `samples`."""

    def __init__(self, dataset: Dataset, samples: Sequence[str]) -> None:
        self.dataset, self._samples = dataset, samples
        self._labels: list[tuple[schema.Labels, Labels]] = []

    def study(self, basis: schema.Basis) -> Study:
        columns = {name: self._column(name, cells) for name, cells in basis["columns"].items()}
        recipe = basis["recipe"]
        for name in (basis["truth"], recipe["group_column"]):
            require(name is None or name in columns, f'the column "{name}" is missing')
        return replace(
            Study.of(self.dataset),
            columns=columns,
            labels=self._shared(basis["labels"]),
            truth_name=basis["truth"],
            recipe=read_route(recipe, Recipe(kind=self.dataset.kind, roles=self._roles(recipe))),
        ).grouped_by(recipe["group_column"])

    def _roles(self, recipe: schema.Recipe) -> Roles:
        present, saved = frozenset(self.dataset.sample_ids), recipe["roles"]
        return Roles(
            projected=present.intersection(saved["project_only"]),
            excluded=present.intersection(saved["excluded"]),
            out_of_focus=present.intersection(saved["outside_refit"]),
        )

    def _column(self, name: str, cells: list[str]) -> Column:
        require(len(cells) == len(self._samples), f'the column "{name}" has the wrong length')
        by_id = dict(zip(self._samples, cells, strict=True))
        return tuple(by_id.get(sample, "") for sample in self.dataset.sample_ids)

    def _shared(self, saved: schema.Labels) -> Labels:
        """Equal labels are one object, which is how a result is known to be up to date."""
        for other, labels in self._labels:
            if other == saved:
                return labels
        self._labels.append((saved, self._read_labels(saved)))
        return self._labels[-1][1]

    def _read_labels(self, saved: schema.Labels) -> Labels:
        names, known, ids = saved["classes"], saved["known"], self.dataset.sample_ids
        place = {name: index for index, name in enumerate(names)}
        require(len(place) == len(names) <= MOST_CLASSES, "its classes repeat, or are too many")
        require(set(known) <= set(self._samples), "a label is for a sample that it does not list")
        weights, origin = np.zeros((len(ids), len(names))), np.zeros(len(ids), np.int64)
        for row, sample in enumerate(ids):
            if label := known.get(sample):
                origin[row] = Origin[label["origin"].upper()]
                for name, weight in label["weights"].items():
                    require(name in place, f'the class "{name}" is not listed')
                    weights[row, place[name]] = weight
                require(abs(weights[row].sum() - 1) < 0.01, f"{sample}'s weights do not sum to 1")
        return Labels.from_weights(tuple(names), weights, origin)


def read_route(route: schema.Route, base: Recipe) -> Recipe:
    """A setting that is newer than the file keeps its default."""
    check_steps(base.kind, route["selector"], route["method"], route["classifier"])
    for name, value in route["settings"].items():
        require(name in PARAMETERS, f'there is no setting "{name}"')
        require(_allows(PARAMETERS[name], value), f"the setting {name} cannot be {value!r}")
    return replace(
        base.with_settings(**route["settings"]),
        selector_name=route["selector"],
        method_name=route["method"],
        classifier_name=route["classifier"],
    )


def check_steps(kind: Kind, selector: str, method: str, classifier: str) -> None:
    catalogue = CATALOGUES[kind]
    for name, offered in (
        (selector, [NONE, *catalogue.selectors]),
        (method, [AUTO, *catalogue.plots]),
        (classifier, [AUTO, *catalogue.classifiers]),
    ):
        require(name in offered, f'"{name}" is no step of a route for {kind}')


def _allows(parameter: Parameter, value: schema.Setting) -> bool:
    if isinstance(value, str):
        in_choices = value in parameter.choices or not parameter.choices
        return isinstance(parameter.default, str) and in_choices
    kinds = (int, float) if isinstance(parameter.default, float) else (type(parameter.default),)
    return type(value) in kinds and parameter.low <= value <= parameter.high

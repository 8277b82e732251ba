"""The Method panel: the projection, the classifier, their parameters, and evaluation."""

from collections.abc import Mapping

from app.gui.comparer import Comparer
from app.gui.controller import Controller, Place
from app.gui.panels.base import Panel
from app.gui.panels.evaluation import EvaluationForm
from app.gui.panels.parameters import ParameterForm
from app.gui.widgets import Chooser, Fold, Message, Text, column, labelled
from app.study.methods import AUTO, CLASSIFIERS, METHODS, Choice
from app.study.parameters import DIMS, SEED, Parameter


class MethodPanel(Panel):
    def __init__(self, controller: Controller, comparer: Comparer) -> None:
        super().__init__(controller, Place.METHOD)
        self.method = Chooser("The projection in the right-hand plot", self._set_method)
        self.classifier = Chooser("How unlabelled samples get their calls", self._set_classifier)
        self._about_method, self._about_classifier = Text(kind="faint"), Text(kind="faint")
        self.notes = Message()
        for_methods, for_calls = _parameters(METHODS), _parameters(CLASSIFIERS)
        self.forms = [
            ParameterForm(controller, [p for p in for_methods if not p.rare]),
            ParameterForm(controller, for_calls),
            ParameterForm(controller, [*(p for p in for_methods if p.rare), DIMS, SEED]),
        ]
        self.evaluation = EvaluationForm(controller, comparer)
        layout = column(
            self.message,
            labelled("&Projection", self.method),
            self.method,
            self._about_method,
            self.notes,
            self.forms[0],
            labelled("Cl&assifier", self.classifier),
            self.classifier,
            self._about_classifier,
            self.forms[1],
            Fold("Advanced", "Settings that seldom need changing", self.forms[2]),
            self.evaluation,
            None,
            margin=8,
        )
        for place in (11, 6):
            layout.insertSpacing(place, 6)
        self.setLayout(layout)
        controller.study_changed.connect(self._show_recipe)
        controller.picture_changed.connect(self._show_notes)

    def _set_method(self, name: str | None) -> None:
        recipe = self.controller.study.recipe.with_method(name or AUTO)
        self.controller.change("Choose projection", recipe=recipe)

    def _set_classifier(self, name: str | None) -> None:
        recipe = self.controller.study.recipe.with_classifier(name or AUTO)
        self.controller.change("Choose classifier", recipe=recipe)

    def _show_recipe(self) -> None:
        recipe = self.controller.study.recipe
        method, classifier = recipe.method, recipe.classifier
        self.method.offer(_options(METHODS), recipe.method_name)
        self.classifier.offer(_options(CLASSIFIERS), recipe.classifier_name)
        self._about_method.setText(f"{method.title}. {method.help}")
        self._about_classifier.setText(f"{classifier.title}. {classifier.help}")
        applying = {
            p.name
            for p in (*method.parameters, *classifier.parameters, DIMS, SEED)
            if p.applies(recipe.settings)
        }
        for form in self.forms:
            form.show_only(applying)

    def _show_notes(self) -> None:
        outcome = self.controller.outcome
        self.notes.tell(
            "\n".join(outcome.projection.notes) if outcome and outcome.projection else ""
        )


def _parameters(choices: Mapping[str, Choice]) -> list[Parameter]:
    return list(dict.fromkeys(p for choice in choices.values() for p in choice.parameters))


def _options(choices: Mapping[str, Choice]) -> list[tuple[str, str | None]]:
    return [("Automatic", AUTO), *((choice.title, name) for name, choice in choices.items())]

"""Options that cannot go together. Each is put as what to do instead."""

from collections.abc import Mapping
from typing import Any

from app.cli.values import flag_of
from app.study.choices import AUTO, NONE
from app.study.genotypes import plan
from app.study.genotypes.methods import K_MEANS


def conflict(command: str, given: Mapping[str, Any]) -> str:
    if not given.get("prune") and (stray := [name for name in given if name.startswith("prune_")]):
        return f"{flag_of(stray[0])} goes with --prune"
    if given.get("prune_kb") and "prune_window" in given:
        return "give --prune-window or --prune-kb, not both"
    if command == "assign":
        if given["classifier"] == AUTO and (given["method"] or given["selector"]):
            return "the auto classifier is a whole route, and takes no --method or --selector"
        by_hand = given["method"] or given["classifier"] not in (None, AUTO)
        if given["fractions_out"] and by_hand:
            return "--fractions-out goes with the auto classifier"
        if given.get("clusters") and given["classifier"] != K_MEANS:
            return "--clusters goes with --classifier k-means"
    if command == "evaluate":
        lists = [set(given[name]) for name in ("methods", "classifiers", "selectors")]
        if given.get("clusters") and given["protocol"] not in (plan.LOOCV, plan.KFOLD):
            return "the paper's protocols take one cluster for each class, not --clusters"
        if {AUTO} in lists and set.union(*lists) - {AUTO, NONE}:
            return "auto is a whole route: list it beside other methods or classifiers"
        if given["table"] and any(lists):
            return "--table names its own methods, selectors and classifiers"
        if given["folds"] and given["protocol"] != plan.KFOLD:
            return "--folds goes with --protocol kfold"
    return ""

"""The options that give samples their roles."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from algorithms.errors import InputError
from app.cli.values import flag_of
from app.formats.spelling import spelling_key
from app.formats.text import MOST_SHEET_BYTES, read_text
from app.formats.wording import some_of
from app.study.roles import Role
from app.study.study import Study

ROLE_OPTIONS = {
    "project_only": "place and call these samples, but let them shape nothing",
    "exclude": "leave these samples out",
    "refit_on": "leave all other samples of DATA out",
}


def add_role_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "roles, for genotypes",
        "WHO is a file with an id on each line, COLUMN=A,B, or ids parted by commas, in which "
        "* and ? are wild. Each option may be repeated.",
    )
    for name, text in ROLE_OPTIONS.items():
        group.add_argument(flag_of(name), action="append", metavar="WHO", help=text)


def with_roles(study: Study, options: Namespace) -> Study:
    given = {name: vars(options).get(name) or [] for name in ROLE_OPTIONS}
    projected, excluded, focus = (
        {sample for text in texts for sample in _named(study, text)} for texts in given.values()
    )
    roles = study.recipe.roles.giving(Role.PROJECTED, projected).giving(Role.EXCLUDED, excluded)
    if focus:
        own = study.dataset.sample_ids[: study.dataset.n_reference]
        roles = roles.without(set(own) - focus - projected)
    lists = [Path(text) for texts in given.values() for text in texts if _is_file(text)]
    return replace(study, recipe=replace(study.recipe, roles=roles), sheets=(*study.sheets, *lists))


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # A long list of ids is too long for a file's name.
        return False


def _named(study: Study, text: str) -> set[str]:
    dataset = study.dataset
    if text in dataset.sample_ids:
        return {text}
    columns = (dataset.sample_ids, *dataset.aliases)
    if _is_file(text):
        lines = map(str.strip, read_text(Path(text), MOST_SHEET_BYTES).splitlines())
        wanted = [line for line in lines if line and not line.startswith("#")]
    elif "=" in text:
        name, values = text.split("=", 1)
        columns = (tuple(map(spelling_key, study.columns[study.column_named(name.strip())])),)
        wanted = [spelling_key(value.strip()) for value in values.split(",")]
    else:
        wanted = [sample.strip() for sample in text.split(",")]

    known: dict[str, set[str]] = {}
    for column in columns:
        for key, sample in zip(column, dataset.sample_ids, strict=True):
            known.setdefault(key, set()).add(sample)
    found = {name: _matches(known, name) for name in wanted}
    if absent := [name for name, samples in found.items() if not samples]:
        raise InputError(f'In "{text[:80]}", no sample or file matches {some_of(absent)}.')
    if not found:
        raise InputError(f"{text} lists no samples.")
    return set().union(*found.values())


def _matches(known: dict[str, set[str]], name: str) -> set[str]:
    # PLINK's lists give a family and an id.
    words = name.split()
    for spelling in (name, "_".join(words), *words[1:2]):
        if spelling in known:
            return known[spelling]
    if not {"*", "?"}.intersection(name):
        return set()
    pattern = name.replace("[", "[[]")
    return set().union(*(samples for key, samples in known.items() if fnmatchcase(key, pattern)))

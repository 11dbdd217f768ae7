"""The hooks of a plugin. Each is called once, and returns what the plugin adds.

A plugin is a module named by an entry point in the group `conventions`.
"""

# mypy: disable-error-code="empty-body"

import os
from collections.abc import Iterable, Mapping
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pluggy

from conventions.extension.format import Format
from conventions.extension.reporter import Reporter
from conventions.extension.rule import Rule
from conventions.extension.translator import Translator
from conventions.model.markup import Markup

hookspec = pluggy.HookspecMarker("conventions")
hookimpl = pluggy.HookimplMarker("conventions")


class Lazy(NamedTuple):
    """Stands for the class with this `name` in a module, which is imported only if the class is used."""

    name: str
    module: str


def modules_of(package: str) -> list[Lazy]:
    """One class for each module under a package: `long_utterance.py` holds `long-utterance`.

    Modules whose names start with `_` are left out.
    """
    found = []
    for root in import_module(package).__path__:
        for folder, subfolders, files in os.walk(root):
            subfolders[:] = [name for name in subfolders if not name.startswith("_")]
            parent = package + folder.removeprefix(root).replace(os.sep, ".")
            stems = [name[:-3] for name in files if name.endswith(".py") and name[0] not in "_."]
            found += [Lazy(stem.replace("_", "-"), f"{parent}.{stem}") for stem in stems]
    return sorted(found)


@hookspec
def conventions_rules() -> Iterable[type[Rule] | Lazy]:
    """Rules, for conventions and users to select by name."""


@hookspec
def conventions_templates() -> Iterable[type[Rule] | Lazy]:
    """Rules that a convention file can instantiate under names of its own."""


@hookspec
def conventions_formats() -> Iterable[type[Format] | Lazy]:
    """Containers to read and write."""


@hookspec
def conventions_markups() -> Iterable[type[Markup] | Lazy]:
    """Parsers of tokens, for convention files to name."""


@hookspec
def conventions_translators() -> Iterable[type[Translator] | Lazy]:
    """Translations between markups, for `convert --to-convention`."""


@hookspec
def conventions_reporters() -> Iterable[type[Reporter] | Lazy]:
    """Values for `--output-format`."""


@hookspec
def conventions_definitions() -> Iterable[Path]:
    """Convention files. Each is known by its name without `.toml`."""


@hookspec
def conventions_styles() -> Iterable[Path]:
    """Style files. Each is known by its name without `.toml`."""


@hookspec
def conventions_defaults() -> Mapping[str, str]:
    """What is used where nobody chooses, by role. The built-in plugin fills each role."""

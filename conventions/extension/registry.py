"""What the installed plugins provide, by name."""

import os
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from glob import escape, glob
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

import pluggy

from conventions.extension import hooks as hookspecs
from conventions.extension.format import Format
from conventions.extension.hooks import Lazy
from conventions.extension.reporter import Reporter
from conventions.extension.rule import Rule
from conventions.extension.translator import Translator
from conventions.model.markup import Markup
from conventions.support.cache import cached
from conventions.support.errors import PluginError, unknown_name
from conventions.support.stamps import stamp

Entry = TypeVar("Entry")


class Catalog(Generic[Entry]):
    """Everything of one kind. Two plugins cannot claim one name."""

    def __init__(self, kind: str, hook: pluggy.HookCaller) -> None:
        self.kind = kind
        self._entries: dict[str, tuple[Any, str]] = {}
        # One plugin at a time, so that a failure can name it.
        for implementation in hook.get_hookimpls():
            plugin = implementation.plugin_name
            with _loading(plugin):
                provided: Any = implementation.function()
                named = [(entry.stem if isinstance(entry, Path) else entry.name, entry) for entry in provided]
            for name, entry in named:
                if name in self._entries:
                    both = f"the plugins `{self._entries[name][1]}` and `{plugin}` both"
                    raise PluginError(f"{both} provide the {kind} `{name}`")
                self._entries[name] = entry, plugin

    def __contains__(self, name: str) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._entries))

    def get(self, name: str, where: object = None) -> Entry:
        """Raises `ConfigError`, which starts with `where`, if there is no such name."""
        if name not in self._entries:
            raise unknown_name(self.kind, name, self._entries, where)
        entry, plugin = self._entries[name]
        loaded: Entry = _load(entry, plugin) if isinstance(entry, Lazy) else entry
        return loaded


def _load(lazy: Lazy, plugin: str) -> Any:
    with _loading(plugin):
        members = vars(import_module(lazy.module)).values()
    for member in members:
        if isinstance(member, type) and vars(member).get("name") == lazy.name:
            return member
    raise PluginError(f"the plugin `{plugin}` is broken: {lazy.module} has no class named `{lazy.name}`")


@contextmanager
def _loading(plugin: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise PluginError(f"the plugin `{plugin}` is broken: {type(error).__name__}: {error}") from error


class Registry:
    def __init__(self, plugins: Mapping[str, object]) -> None:
        manager = pluggy.PluginManager("conventions")
        manager.add_hookspecs(hookspecs)
        for name, plugin in plugins.items():
            with _loading(name):
                manager.register(plugin, name)
                manager.check_pending()
        hook = manager.hook
        self.defaults: Mapping[str, str] = ChainMap(*hook.conventions_defaults())
        self.rules: Catalog[type[Rule]] = Catalog("rule", hook.conventions_rules)
        self.templates: Catalog[type[Rule]] = Catalog("template", hook.conventions_templates)
        self.formats: Catalog[type[Format]] = Catalog("format", hook.conventions_formats)
        self.markups: Catalog[type[Markup]] = Catalog("markup", hook.conventions_markups)
        self.translators: Catalog[type[Translator]] = Catalog("translator", hook.conventions_translators)
        self.reporters: Catalog[type[Reporter]] = Catalog("output format", hook.conventions_reporters)
        self.definitions: Catalog[Path] = Catalog("convention", hook.conventions_definitions)
        self.styles: Catalog[Path] = Catalog("style", hook.conventions_styles)


def installed_plugins() -> dict[str, object]:
    plugins: dict[str, object] = {}
    for name, target in _entry_points():
        if name in plugins:
            raise PluginError(f"two installed plugins are both named `{name}`")
        with _loading(name):
            plugins[name] = resolve_name(target)
    return plugins


def _entry_points() -> list[list[str]]:
    """Names and targets. They are cached, since importing `importlib.metadata` is a sixth of a cold start."""

    def build() -> bytes:
        from importlib.metadata import entry_points

        found = entry_points(group="conventions")
        return "\n".join(f"{each.name}\t{each.module}:{each.attr or ''}" for each in found).encode()

    patterns = (f"{escape(folder or '.')}/*-info/entry_points.txt" for folder in sys.path)
    records = [name for pattern in patterns for name in glob(pattern)]
    stamps = map(stamp, sorted([*records, *filter(os.path.isfile, sys.path)]))
    key = os.fsencode("\n".join(stamps))
    return [line.split("\t") for line in cached("plugins", key, build).decode().splitlines()]


@cache
def installed() -> Registry:
    return Registry(installed_plugins())

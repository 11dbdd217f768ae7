"""A project's configuration: `conventions.toml`, or `[tool.conventions]` in `pyproject.toml`."""

import os
from collections.abc import Iterable, Mapping
from fnmatch import fnmatch
from pathlib import Path

from conventions.extension.registry import Registry
from conventions.io.toml_table import TomlTable
from conventions.settings.definition import Layer
from conventions.settings.files import locate
from conventions.support.errors import ConfigError
from conventions.support.paths import path_from

FILE_NAME = "conventions.toml"
FILE_NAMES = (FILE_NAME, "pyproject.toml")


class Config:
    def __init__(self, table: TomlTable, registry: Registry, exists: bool = True) -> None:
        self.path, self.exists = table.path, exists
        if "extends" in table.values:
            raise table.error("extends", 'is for convention files; here, write `convention = "NAME"`')
        convention, style = table.get("convention", ""), table.get("style", "")
        self.convention = locate(convention, registry.definitions, self.path) if convention else None
        self.style = locate(style, registry.styles, self.path) if style else None
        self.format = table.choice("format", registry.formats, "")
        self.layout = table.get("layout", "")
        self.encoding = table.get("encoding", "utf-8")
        self.tiers = table.strings("tiers")
        self.columns: Mapping[str, str] = table.get("columns", {})
        self.exclude = table.strings("exclude")
        baseline = table.get("baseline", "")
        self.baseline = self.path.parent / baseline if baseline else None
        ignores = table.table("per-file-ignores")
        self.per_file_ignores = {glob: ignores.strings(glob) for glob in ignores}
        self.layer = Layer(table)
        table.finish()

    @classmethod
    def read(cls, path: Path, registry: Registry) -> "Config":
        table = _settings_in(path)
        if table is None:
            raise ConfigError(f"{path}: has no [tool.conventions] table")
        return cls(table, registry)

    @classmethod
    def in_folder(cls, folder: str, registry: Registry) -> "Config | None":
        for name in FILE_NAMES:
            path = os.path.join(folder, name)
            if os.access(path, os.F_OK) and (table := _settings_in(Path(path))) is not None:
                return cls(table, registry)
        return None

    def ignored_rules(self, path: str | Path) -> set[str]:
        if not self.per_file_ignores:
            return set()
        matching = (rules for glob, rules in self.per_file_ignores.items() if self.matches([glob], path))
        return {rule for rules in matching for rule in rules}

    def matches(self, globs: Iterable[str], path: str | Path) -> bool:
        """Whether a glob fits the file or a folder that holds it, by name or by path from here."""
        parts = Path(path_from(self.path.parent, path)).parts
        names = [*parts, *("/".join(parts[:count]) for count in range(2, len(parts) + 1))]
        typed = (path_from(self.path.parent, glob) if os.path.isabs(glob) else glob for glob in globs)
        slashed = (glob.replace(os.sep, "/") for glob in typed)
        cleaned = [glob.removeprefix("./").removeprefix("**/").rstrip("/") for glob in slashed]
        return any(fnmatch(name, glob) for glob in cleaned for name in names)


def _settings_in(path: Path) -> TomlTable | None:
    table = TomlTable.read(path)
    if path.name != "pyproject.toml":
        return table
    tools = table.table("tool")
    return tools.table("conventions") if "conventions" in tools else None

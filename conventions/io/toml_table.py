"""Reading TOML strictly: a wrong type or an unknown key is an error that names its file."""

import marshal
import re
import sys
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from conventions.io.decoding import load_source
from conventions.support.cache import cached
from conventions.support.errors import ConfigError, ReadError, unknown_name

Value = TypeVar("Value")

# Such a text takes several times as long to parse as to fetch.
_CHARACTERS_WORTH_CACHING = 2_000


class TomlTable:
    """A TOML table that remembers which keys were asked for, so that `finish` can refuse the rest."""

    def __init__(self, values: Mapping[str, Any], path: Path, prefix: str = "") -> None:
        self.values, self.path, self._prefix = values, path, prefix
        self._asked: set[str] = set()

    @classmethod
    def read(cls, path: Path) -> "TomlTable":
        try:
            return cls(_parsed(text := load_source(path).text), path)
        except ReadError as error:
            # No flag applies to a file of settings.
            raise ReadError(path, error.cause.partition(", or give it")[0], error.line) from None
        except tomllib.TOMLDecodeError as error:
            has_path = re.search(r'"[^"\n]*\\[^"\n]*"', text) and re.search("(?i)escape|hex", str(error))
            hint = "; put a value that has backslashes in single quotes" if has_path else ""
            raise ConfigError(f"{path}: not valid TOML: {error}{hint}") from None
        except RecursionError:
            raise ConfigError(f"{path}: not valid TOML: nested too deeply") from None

    def __contains__(self, key: str) -> bool:
        self._asked.add(key)
        return key in self.values

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    @property
    def where(self) -> str:
        return f"{self.path}: [{self._prefix[:-1]}]" if self._prefix else str(self.path)

    def error(self, key: str, cause: str) -> ConfigError:
        return ConfigError(f"{self.path}: `{self._prefix}{key}` {cause}")

    def get(self, key: str, default: Value) -> Value:
        """The key's value, which must be of the default's type. Tuples and mappings hold strings."""
        if key not in self:
            return default
        value: Any = self.values[key]
        if isinstance(default, bool):
            fits, wanted = isinstance(value, bool), "true or false"
        elif isinstance(default, int):
            fits, wanted = type(value) is int and value >= 0, "a whole number, 0 or more"
        elif isinstance(default, float):
            fits, wanted = type(value) in (int, float) and 0 <= value < 1e9, "a number, 0 or more"
        elif isinstance(default, str):
            fits, wanted = isinstance(value, str), "text in quotes"
        elif isinstance(default, tuple):
            value = [value] if isinstance(value, str) else value
            fits, wanted = isinstance(value, list) and _all_text(value), 'a list such as ["a", "b"]'
        else:
            fits, wanted = (
                isinstance(value, dict) and _all_text(value.values()),
                'a table such as { a = "b" }',
            )
        if not fits:
            raise self.error(key, f"must be {wanted}, not {value!r}")
        converted: Value = value if isinstance(value, dict) else type(default)(value)  # type: ignore[call-arg,assignment]
        return converted

    def strings(self, key: str) -> tuple[str, ...]:
        return self.get(key, ())

    def choice(self, key: str, choices: Iterable[Value], default: Value) -> Value:
        if key not in self:
            return default
        for choice in (choices := list(choices)):
            if self.values[key] == choice:
                return choice
        raise unknown_name(f"`{key}` value", str(self.values[key]), map(str, choices), self.where)

    def paths(self, key: str) -> tuple[Path, ...]:
        """Paths are relative to the file that names them."""
        return tuple(self.path.parent / name for name in self.strings(key))

    def table(self, key: str) -> "TomlTable":
        values = self.values[key] if key in self else {}
        if not isinstance(values, dict):
            raise self.error(key, f"must be a table, written [{self._prefix}{key}]")
        return TomlTable(values, self.path, f"{self._prefix}{key}.")

    def finish(self) -> None:
        for key in self.values:
            if key not in self._asked:
                raise unknown_name("key", key, self._asked, self.where)


def _parsed(text: str) -> dict[str, Any]:
    if len(text) > _CHARACTERS_WORTH_CACHING:
        # `marshal` refuses dates, which no setting is.
        with suppress(ValueError):
            key = (sys.version + text).encode()
            return dict(marshal.loads(cached("settings", key, lambda: marshal.dumps(tomllib.loads(text)))))
    return tomllib.loads(text)


def _all_text(values: Iterable[object]) -> bool:
    return all(isinstance(value, str) for value in values)

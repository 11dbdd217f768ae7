"""The baseline file: JSON with a version, and an entry on each line so that it diffs well."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any

from conventions.checking.baseline.entry import Entry
from conventions.io.decoding import load_source
from conventions.support import limits
from conventions.support.errors import ConfigError, ReadError, location
from conventions.support.grouping import grouped
from conventions.support.paths import PathSpellings, path_from

VERSION = 1

_TIMES = ("start", "end")
_NOT_A_BASELINE = 'is not a baseline, which looks like {"version": 1, "accepted": []}'


class Baseline:
    def __init__(self, path: Path, entries: Iterable[Entry] = ()) -> None:
        self.path, self.entries = path, list(entries)
        self._by_name = grouped(self.entries, lambda entry: entry["path"])
        self._folder = os.path.dirname(os.path.abspath(path))
        self._spellings = PathSpellings(self._by_name, self._folder)

    @classmethod
    def read(cls, path: Path) -> "Baseline":
        import json

        if not path.exists():
            raise ConfigError(f"{path}: there is no such baseline; make it with `check --write-baseline`")
        try:
            stored = json.loads(load_source(path).text)
        except ReadError as error:
            # Not a ReadError, which would be blamed on each transcript in turn.
            raise ConfigError(str(error)) from None
        except json.JSONDecodeError as error:
            cause = f"the baseline is not valid JSON: {error.msg}"
            raise ConfigError(f"{location(path, error.lineno)}: {cause}") from None
        except (RecursionError, ValueError):
            raise ConfigError(f"{path}: {_NOT_A_BASELINE}") from None
        return cls(path, _entries_in(stored, path))

    @classmethod
    def read_if_present(cls, path: Path) -> "Baseline":
        """For one that is to be written: its reasons are kept, and no other kind of file is overwritten."""
        return cls.read(path) if path.is_file() and path.stat().st_size else cls(path)

    def name_of(self, transcript: str | Path) -> str:
        """How entries refer to a transcript: by its path from this file's folder."""
        name = path_from(self._folder, transcript)
        if _is_outside(name):
            # One of the two may have been reached through a link.
            real = path_from(os.path.realpath(self._folder), os.path.realpath(transcript))
            name = name if _is_outside(real) else real
        name = unicodedata.normalize("NFC", PurePath(name).as_posix())
        return name if name in self._by_name else self._spellings.usual(name)

    def entries_of(self, transcript: str | Path) -> Sequence[Entry]:
        return self._by_name.get(self.name_of(transcript), ()) if self.entries else ()

    def entries_of_missing_files(self, folders: Iterable[str | os.PathLike[str]]) -> list[Entry]:
        """The entries for transcripts that have gone from these folders."""
        inside = tuple(os.path.join(os.path.abspath(each), "") for each in folders if os.path.isdir(each))
        paths = {name: os.path.normpath(os.path.join(self._folder, name)) for name in self._by_name}
        gone = [name for name, path in paths.items() if path.startswith(inside) and not _exists(path)]
        return [entry for name in gone for entry in self._by_name[name]]

    def seems_misplaced(self) -> bool:
        """Whether none of its files is there, as when it was saved to another folder."""
        paths = (os.path.join(self._folder, name) for name in self._by_name)
        return bool(self.entries) and not any(map(_exists, paths))

    def save(self) -> None:
        import json

        from conventions.support.writing import write_bytes

        lines = [json.dumps(entry, ensure_ascii=False) for entry in sorted(self.entries, key=order)]
        accepted = "[\n" + ",\n".join(lines) + "\n]" if lines else "[]"
        text = f'{{"version": {VERSION}, "accepted": {accepted}}}\n'
        # A file's name can hold a lone surrogate, which this turns into its JSON escape.
        write_bytes(self.path, text.encode(errors="backslashreplace"))


def _exists(path: str) -> bool:
    return os.path.lexists(path) or os.path.lexists(unicodedata.normalize("NFD", path))


def order(entry: Entry) -> tuple[object, ...]:
    place = entry["path"], entry.get("recording", ""), entry.get("start", 0)
    keys = "utterance", "tier", "rule", "before", "text", "after"
    return *place, *(entry.get(key, "") for key in keys)


def _entries_in(stored: Any, path: Path) -> list[Entry]:
    version = stored.get("version") if isinstance(stored, dict) else None
    if type(version) is int and version > VERSION:
        raise ConfigError(
            f"{path}: this baseline is of version {version}, and this release reads up to version {VERSION};"
            " upgrade transcription-conventions"
        )
    if version != VERSION or set(stored) != {"version", "accepted"} or type(stored["accepted"]) is not list:
        raise ConfigError(f"{path}: {_NOT_A_BASELINE}")
    for number, entry in enumerate(stored["accepted"], 1):
        if problem := _problem(entry):
            raise ConfigError(f"{path}: entry {number:,} {problem}")
    entries: list[Entry] = stored["accepted"]
    return entries


def _problem(entry: Any) -> str:
    if not isinstance(entry, dict):
        return "is not an object"
    if missing := Entry.__required_keys__ - entry.keys():
        return f"has no `{min(missing)}`"
    for key, value in entry.items():
        if key in _TIMES:
            if type(value) not in (int, float) or not abs(value) < limits.SECONDS:
                return f"needs a number of seconds for `{key}`"
        elif key == "facts":
            if type(value) is not list or any(type(fact) is not str for fact in value):
                return "needs a list of texts in quotes for `facts`"
        elif type(value) is not str and key in Entry.__annotations__:
            return f"needs text in quotes for `{key}`"
    return ""


def _is_outside(name: str) -> bool:
    return name.startswith(os.pardir) or os.path.isabs(name)

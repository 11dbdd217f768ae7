"""The errors that users' mistakes raise. The command prints them without a traceback."""

from collections.abc import Iterable


class ConventionsError(Exception):
    """The base of all this package's errors. Its text is the message, and `exit_code` is the command's."""

    exit_code = 2


class ConfigError(ConventionsError):
    """A configuration, convention, style or option that cannot be used."""


class PluginError(ConventionsError):
    """A plugin that fails to load, clashes with another, or crashes."""


class ReadError(ConventionsError):
    """A file that cannot be read as what it should be. It has the `path`, the `cause` and any `line`."""

    def __init__(self, path: object, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = str(path), cause, line

    def __str__(self) -> str:
        return f"{location(self.path, self.line)}: {self.cause}"


class WriteError(ConventionsError):
    """A file that could not be written, or that may hold someone's work. It is left as it was."""


class ContentError(ConventionsError):
    """Readable input that cannot be normalized, converted or scored."""

    exit_code = 1


def location(path: object, line: int | None = None, column: int | None = None) -> str:
    """`path:line:column`, or as much of it as is given, which editors and terminals can jump to."""
    return ":".join(str(part) for part in (path, line, column) if part is not None)


def nearest_name(name: str, known: Iterable[str], least_percent: int = 50) -> str | None:
    """The one of `known` that is most like `name` in lower case, if any is alike enough."""
    from rapidfuzz.distance import JaroWinkler
    from rapidfuzz.fuzz import ratio

    name = name.lower()
    alike = [each for each in known if ratio(name, each) >= least_percent]
    return max(alike, key=lambda each: (ratio(name, each), JaroWinkler.similarity(name, each)), default=None)


def unknown_name(kind: str, name: str, known: Iterable[str], where: object = None) -> ConfigError:
    """The error for a name that is not among `known`, suggesting the nearest."""
    names = sorted(known)
    nearest = nearest_name(name, names)
    advice = f"did you mean `{nearest}`?" if nearest else f"choose from: {', '.join(names) or '(none)'}"
    place = f"{where}: " if where else ""
    return ConfigError(f"{place}unknown {kind} `{name}`; {advice}")

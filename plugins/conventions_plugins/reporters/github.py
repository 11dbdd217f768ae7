from collections.abc import Mapping, Sequence
from pathlib import PurePath

from conventions.api import Finding, ReadError, Reporter, printable
from conventions.extension.reporter import Tally
from conventions.support.terminal import counted

_MOST_OF_A_KIND = 10
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Github(Reporter):
    """Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

    name = "github"
    shows_errors = True

    def report(self, findings: Sequence[Finding]) -> str:
        return "".join(map(_annotation, findings))

    def finish(self, tally: Tally) -> str:
        # Notices have an allowance of their own, so this one is shown however many errors there are.
        notices = [_command("notice", {"title": "conventions"}, [note]) for note in self.notes(tally)]
        return "".join([*map(_failure, tally.errors), *notices])

    def notes(self, tally: Tally) -> list[str]:
        errors, warnings = tally.by_severity["error"] + len(tally.errors), tally.by_severity["warning"]
        if max(errors, warnings) <= _MOST_OF_A_KIND:
            return []
        failed = f"; {counted(tally.failed, 'file')} failed" if tally.failed else ""
        return [
            f"GitHub shows only {_MOST_OF_A_KIND} annotations of each kind for a step;"
            f" its log has all {counted(errors, 'error')} and {counted(warnings, 'warning')}{failed}"
        ]


def _annotation(finding: Finding) -> str:
    path = PurePath(finding.path).as_posix()
    place: dict[str, object] = {"file": path, "line": finding.line, "endLine": finding.end_line}
    if finding.line == finding.end_line:
        # GitHub drops an annotation that has columns and several lines.
        place |= {"col": finding.column, "endColumn": finding.end_column}
    # The job's log shows only the message, so that names the place too.
    lines = [f"{finding._replace(path=path).where}: {finding.rule} {finding.message}", finding.advice]
    return _command(finding.severity, place | {"title": finding.rule}, lines)


def _failure(error: Exception) -> str:
    properties: dict[str, object] = {"title": "conventions"}
    if isinstance(error, ReadError):
        path = PurePath(error.path).as_posix()
        properties = {"file": path, "line": error.line or 1, "title": "not checked"}
    return _command("error", properties, str(error).split("\n"))


def _command(kind: str, properties: Mapping[str, object], lines: Sequence[str]) -> str:
    values = {key: printable(str(value)).translate(_PROPERTY_ESCAPES) for key, value in properties.items()}
    listed = ",".join(f"{key}={value}" for key, value in values.items())
    message = "\n".join(map(printable, filter(None, lines))).translate(_MESSAGE_ESCAPES)
    return f"::{kind} {listed}::{message}\n"

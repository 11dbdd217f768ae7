from collections.abc import Sequence
from pathlib import PurePath

from conventions.api import Finding, Reporter, printable

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


class Github(Reporter):
    """Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request."""

    name = "github"

    def report(self, findings: Sequence[Finding]) -> str:
        return "".join(map(_command, findings))


def _command(finding: Finding) -> str:
    path = printable(PurePath(finding.path).as_posix())
    place: dict[str, object] = {"file": path, "line": finding.line, "endLine": finding.end_line}
    if finding.line == finding.end_line:
        # GitHub drops an annotation that has columns and several lines.
        place |= {"col": finding.column, "endColumn": finding.end_column}
    place["title"] = printable(finding.rule)
    properties = ",".join(f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in place.items())
    # The job's log shows only the message, so that names the place too.
    lines = [f"{path}:{finding.line}:{finding.column}: {finding.rule} {finding.message}", finding.advice]
    message = "\n".join(map(printable, filter(None, lines))).translate(_MESSAGE_ESCAPES)
    return f"::{finding.severity} {properties}::{message}\n"

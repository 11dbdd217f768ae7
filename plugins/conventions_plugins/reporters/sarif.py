import json
import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from conventions.api import Finding, Reporter, Tally, __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# The results come first, since the rules that they use are known only at the end.
_OPENING = f'{{"$schema": "{_SCHEMA}", "version": "2.1.0", "runs": [{{"results": [\n'
_ROOT = "%SRCROOT%"


class Sarif(Reporter):
    """A SARIF 2.1.0 log, for code-scanning services."""

    name = "sarif"
    _started = False

    def report(self, findings: Sequence[Finding]) -> str:
        opening = ",\n" if self._started else _OPENING
        self._started = True
        return opening + ",\n".join(json.dumps(_result(finding)) for finding in findings)

    def finish(self, tally: Tally) -> str:
        rules = [self._rule(name) for name in sorted(tally.by_rule)]
        rest = {
            "tool": {"driver": {"name": "conventions", "version": __version__, "rules": rules}},
            "invocations": [{"executionSuccessful": not tally.failed}],
            "originalUriBaseIds": {_ROOT: {"description": {"text": "The folder in which the check ran."}}},
            "columnKind": "unicodeCodePoints",
        }
        return f"{'' if self._started else _OPENING}\n], {json.dumps(rest)[1:]}]}}\n"

    def _rule(self, name: str) -> dict[str, object]:
        if not (page := self.page(name)):
            return {"id": name}
        manual = _message(page.markdown())
        return {
            "id": name,
            "shortDescription": _message(page.summary),
            "fullDescription": _message(" ".join(page.reason.split()) or page.summary),
            "help": manual | {"markdown": manual["text"]},
            "defaultConfiguration": {"level": page.severity},
        }


def _result(finding: Finding) -> dict[str, object]:
    artifact = _artifact(finding.path)
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.end_line,
        "endColumn": finding.end_column,
        "snippet": {"text": finding.text},
    }
    fields = finding.as_json()
    result: dict[str, object] = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message("; ".join(filter(None, (finding.message, finding.advice)))),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
        "properties": {key: fields[key] for key in ("utterance", "speaker", "tier", "start", "end")},
    }
    if finding.fix:
        replacements = [
            {
                "deletedRegion": {"charOffset": start, "charLength": end - start},
                "insertedContent": {"text": text},
            }
            for start, end, text in finding.fix.edits
        ]
        result["fixes"] = [
            {
                "description": _message(f"{finding.fix.safety} fix: {finding.fix.action}"),
                "artifactChanges": [{"artifactLocation": artifact, "replacements": replacements}],
            }
        ]
    return result


def _artifact(path: str) -> dict[str, str]:
    absolute, root = Path(os.path.abspath(path)), Path.cwd()
    if not absolute.is_relative_to(root):
        return {"uri": absolute.as_uri()}
    return {"uri": quote(os.fsencode(absolute.relative_to(root).as_posix())), "uriBaseId": _ROOT}


def _message(text: str) -> dict[str, str]:
    """Transcripts are full of braces and brackets, which SARIF takes for placeholders and links."""
    if "](" in text:
        text = text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {"text": text.replace("{", "{{").replace("}", "}}")}

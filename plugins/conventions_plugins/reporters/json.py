import json
from collections.abc import Sequence

from conventions.api import Finding, Reporter
from conventions.extension.reporter import Tally


class Json(Reporter):
    """One array, with a finding on each line."""

    name = "json"
    _started = False

    def report(self, findings: Sequence[Finding]) -> str:
        opening = ",\n" if self._started else "[\n"
        self._started = True
        return opening + ",\n".join(json.dumps(finding.as_json()) for finding in findings)

    def finish(self, tally: Tally) -> str:
        return "\n]\n" if self._started else "[]\n"

    def statistics(self, tally: Tally) -> str:
        return json.dumps([{"rule": rule, "count": count} for rule, count in tally.ranked()]) + "\n"

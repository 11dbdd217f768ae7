from collections.abc import Sequence

from conventions.api import Finding, Reporter, printable


class Concise(Reporter):
    """One line a finding, in the form that editors jump from."""

    name = "concise"

    def report(self, findings: Sequence[Finding]) -> str:
        return "".join(printable(f"{each.where}: {each.rule} {each.message}") + "\n" for each in findings)

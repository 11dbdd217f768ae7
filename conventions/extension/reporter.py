"""What an output format plugin provides."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from conventions.extension.page import Page
from conventions.model.findings import Finding
from conventions.support.errors import ConventionsError
from conventions.support.grouping import ranked
from conventions.support.terminal import counted


class Tally:
    """The counts of one run."""

    def __init__(self) -> None:
        self.files = self.failed = self.fixed = self.accepted = 0
        self.by_rule: Counter[str] = Counter()
        self.by_severity: Counter[str] = Counter()
        self.fixes: Counter[str] = Counter()
        """By safety."""
        self.errors: list[ConventionsError] = []
        """Why files could not be checked or fixed, and why the run stopped, if it did."""

    def add(self, findings: Iterable[Finding], can_fix: bool = True) -> None:
        for finding in findings:
            self.by_rule[finding.rule] += 1
            self.by_severity[finding.severity] += 1
            if finding.fix and can_fix:
                self.fixes[finding.fix.safety] += 1

    def ranked(self) -> list[tuple[str, int]]:
        return list(ranked(self.by_rule).items())

    def table(self) -> str:
        return "".join(f"{count:>7,}  {rule}\n" for rule, count in self.ranked())

    def sentence(self) -> str:
        """The totals, for a person."""
        total, safe, unsafe = self.by_rule.total(), self.fixes["safe"], self.fixes["unsafe"]
        found = counted(total, "finding") if total else "No findings"
        parts = [
            self.fixed and f"Fixed {self.fixed:,}.",
            (self.files or not self.failed) and f"{found} in {counted(self.files, 'file')}.",
            self.accepted and f"The baseline accepts {self.accepted:,}.",
            self.failed and f"{counted(self.failed, 'file')} failed.",
            safe and f"{safe:,} fixable with --fix.",
            unsafe and f"{unsafe:,}{' more' if safe else ' fixable'} with --fix --unsafe-fixes.",
        ]
        return " ".join(map(str, filter(None, parts)))


class Reporter:
    """Turns findings into text as they arrive, so that a large run needs no more memory than a small one."""

    plugin_kind: ClassVar[str] = "output format"
    name: ClassVar[str]
    sums_up: ClassVar[bool] = False
    """Whether `finish` tells a person the totals. If not, the command does, on standard error."""
    shows_errors: ClassVar[bool] = False
    """Whether `finish` gives the tally's `errors`. If so, it is called even when one stops the run."""

    def __init__(self, color: bool = False, page: Callable[[str], Page | None] = lambda rule: None) -> None:
        self.color = color
        self.page = page
        """Gives what `explain` says of a rule. None if only some other folder's configuration defines it."""

    def report(self, findings: Sequence[Finding]) -> str:
        """The text for one file's findings."""
        raise NotImplementedError

    def finish(self, tally: Tally) -> str:
        """The text that follows the last file's."""
        return ""

    def notes(self, tally: Tally) -> list[str]:
        """What to tell a person about the output, such as that its reader will not show all of it."""
        return []

    def statistics(self, tally: Tally) -> str:
        """All the output of `--statistics`."""
        return tally.table()

from collections.abc import Sequence

from conventions.api import Finding, Reporter, printable
from conventions.extension.reporter import Tally
from conventions.support.terminal import display_width

_COLORS = {"error": "1;31", "warning": "1;33", "place": "1", "fix": "32", "aside": "2"}
_WIDTH = 100
_MOST_UNDERLINED = 60


class Full(Reporter):
    """The text with the place underlined, what is wrong, and what to type."""

    name = "full"
    sums_up = True

    def report(self, findings: Sequence[Finding]) -> str:
        return "".join(map(self._block, findings))

    def finish(self, tally: Tally) -> str:
        return f"{tally.table()}{tally.sentence()}\n"

    def _block(self, finding: Finding) -> str:
        before, marked, after = _excerpt(finding)
        place = self._paint("place", f"{finding.where}:")
        lines = [
            f"{place} {self._paint(finding.severity, finding.rule)} {printable(finding.message)}",
            f"    {before}{marked}{after}".rstrip(),
            " " * (4 + display_width(before))
            + self._paint(finding.severity, "^" * max(1, display_width(marked))),
        ]
        if finding.tier:
            # Praat and ELAN show no line numbers.
            times = "" if finding.start is None else f", {finding.start:.2f} to {finding.end:.2f} s"
            lines.append(self._paint("aside", f"    in tier `{finding.tier}`{times}"))
        if finding.fix:
            lines.append(self._paint("fix", f"    {finding.fix.safety} fix: {finding.fix.action}"))
        if finding.advice:
            lines.append(self._paint("aside", f"    {finding.advice}"))
        return "\n".join(lines) + "\n\n"

    def _paint(self, role: str, text: str) -> str:
        return f"\x1b[{_COLORS[role]}m{printable(text)}\x1b[0m" if self.color else printable(text)


def _excerpt(finding: Finding) -> tuple[str, str, str]:
    """The line around the place, cut to fit a terminal."""
    marked = finding.text.replace("\r", "\n").partition("\n")[0]
    after = finding.after if marked == finding.text else " …"
    if len(marked) > _MOST_UNDERLINED:
        marked, after = marked[:_MOST_UNDERLINED], "…"
    before, marked, after = printable(finding.before).lstrip(), printable(marked), printable(after).rstrip()
    room = _WIDTH - len(marked)
    left = max(room // 2, room - len(after))
    if len(before) > left:
        before = "…" + before[len(before) - left + 1 :]
    if len(after) > room - len(before):
        after = after[: max(0, room - len(before) - 1)] + "…"
    return before, marked, after

from time import perf_counter

import regex

from conventions.api import Flags, Tier, TierRule, option, safe, unsafe
from conventions.support.patterns import compiled, seconds_allowed, within
from conventions_plugins.templates._base import Template


class Pattern(Template, TierRule):
    """Finds each match of a regular expression in an utterance, as it is typed."""

    required = ("pattern",)
    pattern = option("", "The regular expression, in the syntax of Python's `regex` library.")
    replacement = option("", r"The fix, in which `\1` is the first group. With none given there is no fix.")
    safe = option(False, "Whether the fix is always right, so that `--fix` alone applies it.")
    ignore_case = option(False, "Whether letter case is ignored.")
    timeout = option(1.0, "Seconds allowed for each tier, plus one for each 100,000 characters.")

    def prepare(self) -> None:
        super().prepare()
        self._fixes = any("replacement" in table for table in self._tables)
        try:
            self._compiled = compiled(self.pattern, regex.IGNORECASE if self.ignore_case else 0)
        except ValueError as error:
            raise self.error(f"`pattern` {error}") from None

    def check(self, tier: Tier) -> Flags:
        for index, matches in enumerate(self._matches(tier)):
            for match in matches:
                if (fixed := self._fixed(match)) != match[0]:
                    fix = (safe if self.safe else unsafe)(fixed)
                    flag = self.flag(match[0], f"`{match[0]}` is not allowed here", fix)
                    yield flag._replace(utterance=tier[index], characters=match.span())

    def _matches(self, tier: Tier) -> list[list[regex.Match[str]]]:
        """The matches in each utterance."""
        found: list[list[regex.Match[str]]] = []

        def search(seconds: float) -> list[list[regex.Match[str]]]:
            # One allowance for the tier, or a pattern could be just short of too slow on every utterance.
            deadline = perf_counter() + seconds
            found.clear()
            for text in tier.texts:
                left = max(deadline - perf_counter(), 1e-6)
                found.append(list(self._compiled.finditer(text, timeout=left)) if text.strip() else [])
            return found

        try:
            return within(seconds_allowed(sum(map(len, tier.texts)), self.timeout), search)
        except TimeoutError:
            raise self.error(
                f"the rule `{self.name}` timed out at {tier[len(found)].where}; "
                "simplify its `pattern`, where a repeat inside a repeat is the usual cause"
            ) from None

    def _fixed(self, match: regex.Match[str]) -> str | None:
        try:
            return match.expand(self.replacement) if self._fixes else None
        except (regex.error, IndexError) as error:
            raise self.error(f"`replacement` cannot be used: {error}") from None

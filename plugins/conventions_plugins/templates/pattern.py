from time import process_time

import regex

from conventions.api import Flags, Tier, TierRule, option, safe, unsafe
from conventions_plugins.templates._base import Template

# A pattern that does not backtrack reads a hundred times as fast.
_CHARACTERS_A_SECOND = 100_000
# `regex` writes counted repeats out as it compiles, where no time-out can stop it.
_MOST_REPEATS = 100_000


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
        if _repeats(self.pattern) > _MOST_REPEATS:
            raise self.error(f"`pattern` asks for more than {_MOST_REPEATS:,} repeats")
        try:
            self._compiled = regex.compile(self.pattern, regex.IGNORECASE if self.ignore_case else 0)
        except (regex.error, RecursionError, ValueError) as error:
            raise self.error(f"`pattern` is not a regular expression: {error}") from None

    def check(self, tier: Tier) -> Flags:
        # One allowance for the tier, or a pattern could be just short of too slow on every utterance.
        left = self.timeout + sum(map(len, tier.texts)) / _CHARACTERS_A_SECOND
        for index, text in enumerate(tier.texts):
            if not text.strip():
                continue
            started = process_time()
            try:
                matches = list(self._compiled.finditer(text, timeout=max(left, 1e-6)))
            except (TimeoutError, MemoryError):
                raise self.error(
                    f"the rule `{self.name}` timed out at {tier[index].where}; "
                    "simplify its `pattern`, where a repeat inside a repeat is the usual cause"
                ) from None
            left -= process_time() - started
            for match in matches:
                if (fixed := self._fixed(match)) != match[0]:
                    fix = (safe if self.safe else unsafe)(fixed)
                    flag = self.flag(match[0], f"`{match[0]}` is not allowed here", fix)
                    yield flag._replace(utterance=tier[index], characters=match.span())

    def _fixed(self, match: regex.Match[str]) -> str | None:
        try:
            return match.expand(self.replacement) if self._fixes else None
        except (regex.error, IndexError) as error:
            raise self.error(f"`replacement` cannot be used: {error}") from None


def _repeats(pattern: str) -> int:
    """About how many copies the counted repeats of a pattern make, where nested ones multiply."""
    sizes, last = [0], 1
    for piece in regex.finditer(r"\\.|\{(\d{1,12})[\d,]*\}|.", pattern, regex.DOTALL):
        if piece[1]:
            sizes[-1] += last * int(piece[1])
        elif piece[0] == "(":
            sizes.append(0)
        else:
            last = max(sizes.pop(), 1) if piece[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)

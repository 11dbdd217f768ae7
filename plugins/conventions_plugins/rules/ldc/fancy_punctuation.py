from conventions.api import word_list
from conventions_plugins.rules.ldc._turns import MarkRule


class FancyPunctuation(MarkRule):
    """Finds punctuation fancier than commas, periods, and question and exclamation marks.

    Speech has no semicolons, and transcribers never agree on them. `--` has a meaning of its own, at the
    edge of a turn.

    Bad:
        We tried it; it broke.
        We tried -- well, she tried it.
        We tried it (twice).

    Good:
        We tried it, it broke.
        We tried it ((twice)) and --
    """

    marks = word_list("The marks that are not used.")

    def wanted(self, mark: str) -> bool:
        return mark in self.marks or mark.startswith("--")

    def fault(self, mark: str, opens: bool, closes: bool) -> str:
        if mark != "--":
            return f"`{mark}` is not used; a comma or a period will do"
        return "" if opens or closes else "`--` only joins two turns; inside one, use a comma"

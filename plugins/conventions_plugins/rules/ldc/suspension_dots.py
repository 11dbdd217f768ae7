from conventions_plugins.rules.ldc._turns import MarkRule


class SuspensionDots(MarkRule):
    """Finds `...` anywhere but at the end of a turn.

    The dots say that a sentence was never finished. A change of thought inside a turn takes a comma.

    Bad:
        We meant to ... well, we stayed home.
        ... so we stayed home.

    Good:
        We meant to, well, we stayed home.
        We meant to go, but ... [cough]
    """

    def wanted(self, mark: str) -> bool:
        return mark.startswith(("...", "…"))

    def fault(self, mark: str, opens: bool, closes: bool) -> str:
        return "" if closes else f"`{mark}` only ends a turn; inside one, use a comma"

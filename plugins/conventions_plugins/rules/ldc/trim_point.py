from conventions.api import Flag, Flags, Form, Utterance
from conventions_plugins.rules.ldc._turns import ConversationRule, forms_among, leading, marks_of


class TrimPoint(ConversationRule):
    """Finds a trim point that is repeated, out of order, or inside a turn.

    All before `@` and all after `@@` may be thrown away. So each stands once at most, at the margin before a
    speaker's label. In a format with no labels, it starts the utterance.

    Bad, in call.txt:
        @A:  Is it recording?

        @B:  It is. @@ Do you garden?

    Good, in call.txt:
        A:  Is it recording?

        @B:  Do you garden?

        @@A:  I do, but our time is up.
    """

    def wakes(self, form: Form) -> bool:
        return "@" in form.punctuation

    def check(self, turns: list[Utterance], marked: set[str]) -> Flags:
        seen: set[str] = set()
        for utterance in turns:
            trims = utterance.tier.extras.get("trim points")
            if trims and (mark := str(trims[utterance.index] or "")) and (message := _fault(mark, seen)):
                yield Flag(message, utterance=utterance, field="id")
            for position, form in forms_among(marked, utterance):
                for mark in (mark for mark in marks_of(form) if mark[0] == "@"):
                    at_margin = trims is None and position == 0 and leading(form).startswith(mark)
                    inside = f"`{mark}` stands only at the margin, before a speaker's label"
                    if message := _fault(mark, seen) if at_margin else inside:
                        yield Flag(message, utterance=utterance, tokens=(position, position))


def _fault(mark: str, seen: set[str]) -> str:
    """What is wrong with the next trim point. A right one is added to `seen`."""
    if mark not in ("@", "@@"):
        return f"`{mark}` is neither `@` nor `@@`"
    if mark in seen:
        return f"a conversation has only one `{mark}`"
    if "@@" in seen:
        return "`@` starts what is kept, so it comes before `@@`"
    seen.add(mark)
    return ""

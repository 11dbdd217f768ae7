from collections.abc import Iterator

from conventions.api import Document, DocumentRule, Flag, Form, Utterance
from conventions_plugins.rules.ldc._turns import conversations, leading, marks_of


class TrimPoint(DocumentRule):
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

    name = "trim-point"
    example_convention = "ldc"

    def check_document(self, document: Document) -> Iterator[Flag]:
        if not any(
            any(tier.extras.get("trim points", ())) or tier.utterances_with(_has_at)
            for tier in document.tiers
        ):
            return
        for turns in conversations(document):
            seen: set[str] = set()
            for utterance in turns:
                for mark, place in _trim_points(utterance):
                    if message := place.message or _fault(mark, seen):
                        yield place._replace(message=message)
                    else:
                        seen.add(mark)


def _has_at(form: Form) -> bool:
    return "@" in form.punctuation


def _trim_points(utterance: Utterance) -> Iterator[tuple[str, Flag]]:
    """Each with its place, which has a message if it is a wrong place."""
    trims = utterance.tier.extras.get("trim points")
    if trims and trims[utterance.index]:
        yield str(trims[utterance.index]), Flag("", utterance=utterance, field="id")
    for position, form in enumerate(utterance.forms):
        for mark in marks_of(form) if _has_at(form) else ():
            if mark[0] == "@":
                at_margin = trims is None and position == 0 and leading(form).startswith(mark)
                message = "" if at_margin else f"`{mark}` stands only at the margin, before a speaker's label"
                yield mark, Flag(message, utterance=utterance, tokens=(position, position))


def _fault(mark: str, seen: set[str]) -> str:
    if mark not in ("@", "@@"):
        return f"`{mark}` is neither `@` nor `@@`"
    if mark in seen:
        return f"a conversation has only one `{mark}`"
    return "`@` starts what is kept, so it comes before `@@`" if "@@" in seen else ""

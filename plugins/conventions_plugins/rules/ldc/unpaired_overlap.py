from collections.abc import Iterator
from typing import NamedTuple

from conventions.api import Flag, Flags, Form, Utterance
from conventions_plugins.rules.ldc._turns import ConversationRule, Turn, forms_among


class _Marked(NamedTuple):
    """What stands between two `#`."""

    number: int
    """Of its turn in the conversation."""
    tokens: tuple[int, int]
    starts_turn: bool
    is_closed: bool


class UnpairedOverlap(ConversationRule):
    """Finds simultaneous speech that is not marked in full.

    Each speaker's part stands between two `#`. The parts are in neighbouring turns, and one of them starts
    its turn, since whoever interrupts starts a new one.

    Bad, in call.txt:
        A:  It was the best one # we ever had. #

        B:  Oh, I bet.

    Good, in call.txt:
        A:  It was the best one # we ever had. #

        B:  # Oh, I bet. #
    """

    def wakes(self, form: Form) -> bool:
        return "#" in form.punctuation

    def check(self, turns: list[Utterance], marked: set[str]) -> Flags:
        stretches: list[_Marked] = []
        for number, utterance in enumerate(turns):
            holders = forms_among(marked, utterance)
            pounds = [at for at, form in holders for _ in range(form.punctuation.count("#"))]
            if len(pounds) % 2:
                message = "this `#` has no second `#` in its turn"
                yield Flag(message, utterance=utterance, tokens=(pounds[-1], pounds[-1]))
            stretches += _stretches(number, utterance, pounds)
        # A file with one side of a call cannot show the other's marks.
        if "turn labels" in turns[0].tier.extras or any(each.tier is not turns[0].tier for each in turns):
            for stretch, message in _unpaired(stretches, turns):
                yield Flag(message, utterance=turns[stretch.number], tokens=stretch.tokens)


def _stretches(number: int, utterance: Utterance, pounds: list[int]) -> Iterator[_Marked]:
    turn = Turn.of(utterance) if pounds else None
    for index in range(0, len(pounds), 2):
        first, last = pounds[index], pounds[min(index + 1, len(pounds) - 1)]
        opens = turn is None or (first <= turn.first and "#" in turn.before)
        yield _Marked(number, (first, last), opens, index + 1 < len(pounds))


def _unpaired(stretches: list[_Marked], turns: list[Utterance]) -> Iterator[tuple[_Marked, str]]:
    waiting = stretches[::-1]
    while waiting:
        one = waiting.pop()
        is_next = waiting and waiting[-1].number == one.number + 1
        if is_next and turns[one.number + 1].tier is not turns[one.number].tier:
            other = waiting.pop()
            if not (one.starts_turn or other.starts_turn):
                yield other, "neither this overlap nor the other speaker's starts a turn"
        elif one.is_closed:
            yield one, "the other speaker's part of this overlap is not marked with `#`"

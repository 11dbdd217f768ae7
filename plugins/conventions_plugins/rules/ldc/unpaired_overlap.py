from collections.abc import Iterator
from typing import NamedTuple

from conventions.api import Document, DocumentRule, Flag, Form, Utterance
from conventions_plugins.rules.ldc._turns import Turn, conversations


class _Stretch(NamedTuple):
    """What stands between two `#`."""

    number: int
    """Of its turn in the conversation."""
    place: Flag
    starts_turn: bool
    is_closed: bool


class UnpairedOverlap(DocumentRule):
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

    name = "unpaired-overlap"
    example_convention = "ldc"

    def check_document(self, document: Document) -> Iterator[Flag]:
        if not any(tier.utterances_with(_has_pound) for tier in document.tiers):
            return
        for turns in conversations(document):
            stretches: list[_Stretch] = []
            for number, utterance in enumerate(turns):
                pounds = [
                    at for at, form in enumerate(utterance.forms) for _ in range(form.punctuation.count("#"))
                ]
                if len(pounds) % 2:
                    message = "this `#` has no second `#` in its turn"
                    yield Flag(message, utterance=utterance, tokens=(pounds[-1], pounds[-1]))
                stretches += _stretches(number, utterance, pounds)
            # A file with one side of a call cannot show the other's marks.
            if "turn labels" in turns[0].tier.extras or any(each.tier is not turns[0].tier for each in turns):
                yield from _unpaired(stretches, turns)


def _has_pound(form: Form) -> bool:
    return "#" in form.punctuation


def _stretches(number: int, utterance: Utterance, pounds: list[int]) -> Iterator[_Stretch]:
    turn = Turn.of(utterance) if pounds else None
    for index in range(0, len(pounds), 2):
        first, last = pounds[index], pounds[min(index + 1, len(pounds) - 1)]
        opens = turn is None or (first <= turn.first and "#" in turn.before)
        yield _Stretch(
            number, Flag("", utterance=utterance, tokens=(first, last)), opens, index + 1 < len(pounds)
        )


def _unpaired(stretches: list[_Stretch], turns: list[Utterance]) -> Iterator[Flag]:
    waiting = stretches[::-1]
    while waiting:
        one = waiting.pop()
        other = waiting[-1] if waiting else None
        if (
            other
            and other.number == one.number + 1
            and turns[other.number].tier is not turns[one.number].tier
        ):
            waiting.pop()
            if not (one.starts_turn or other.starts_turn):
                yield other.place._replace(
                    message="neither this overlap nor the other speaker's starts a turn"
                )
        elif one.is_closed:
            yield one.place._replace(
                message="the other speaker's part of this overlap is not marked with `#`"
            )

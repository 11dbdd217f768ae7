"""An utterance on its way from the LDC's markup to another."""

from dataclasses import dataclass
from functools import cached_property

from conventions.api import Form, Kind, Loss, Utterance
from conventions.extension.convention import Convention
from conventions.model.source import Span
from conventions_plugins.rules.ldc._turns import is_initial, is_shortened, is_speech, leading, trailing


@dataclass(slots=True)
class Piece:
    """A word, tag or comment of the original, and what it has become so far."""

    form: Form
    position: int
    """Of its token."""
    text: str
    marks: str
    """The punctuation between it and the speech before it."""
    opens: bool
    """Whether a sentence may start here, so that a capital proves nothing."""

    @property
    def word(self) -> str:
        """The whole word as typed, or nothing."""
        return self.form.intended if self.form.kind is Kind.WORD else ""

    @property
    def ending(self) -> str:
        """Of a letter: `er` in `I -er`, and `'s` in the slip `O's`."""
        return self.form.ending or ("'s" if self.word[1:] == "'s" else "")

    @property
    def is_letter(self) -> bool:
        return self.word[:1].isupper() and self.word[1:] == self.ending


class Draft:
    def __init__(self, utterance: Utterance, convention: Convention) -> None:
        self.utterance = utterance
        self.losses: list[Loss] = []
        self.pieces: list[Piece] = []
        marks, first = "", True
        for position, token in enumerate(utterance.forms):
            marks += leading(token)
            for index, form in enumerate(() if token.kind is Kind.MARK else token.parts or [token]):
                # Where in a group its marks stand is not kept, so each may be before any part but the first.
                marks += token.punctuation.strip("()") if index else ""
                opens = first or bool(marks.strip(",()#"))
                self.pieces.append(Piece(form, position, _whole(form), marks, opens))
                if is_speech(form):
                    marks, first = "", False
            # One letter and a period more likely end a sentence than start a sequence.
            neighbours = (utterance.form(position + step) for step in (-1, 1))
            lone = is_initial(token) and not any(map(is_initial, neighbours))
            if token.kind is not Kind.MARK:
                own_period = is_shortened(token, convention) and not lone
                marks += trailing(token).removeprefix("." * own_period)

    def at(self, index: int) -> Piece | None:
        return self.pieces[index] if 0 <= index < len(self.pieces) else None

    def drop(self, kind: str, position: int, message: str) -> None:
        """Record what the target has no room for."""
        self.losses.append(Loss(kind, message, self.utterance, self.spans[position], review=False))

    def query(self, kind: str, first: int, message: str, last: int | None = None) -> None:
        """Record a guess about these tokens, for a person to look at."""
        characters = self.spans[first][0], self.spans[first if last is None else last][1]
        self.losses.append(Loss(kind, message, self.utterance, characters, review=True))

    @cached_property
    def spans(self) -> list[Span]:
        return self.utterance.token_spans()


def _whole(form: Form) -> str:
    if form.partial:
        return "-" * form.cut_start + form.spoken + "-" * form.cut_end
    *letters, last = form.intended.split(" ")
    return "".join(letters).upper() + last[0].upper() + last[1:] if letters else last

"""What the rules about turns share: their order, and the marks at their edges."""

import re
from functools import lru_cache
from typing import NamedTuple

from conventions.api import Document, DocumentRule, Flag, Flags, Tier, TierRule, Utterance, unsafe
from conventions.extension.convention import Convention
from conventions.model.forms import Form, Kind, is_word
from conventions.model.markup import fold
from conventions.model.tier import WordTier

SENTENCE_ENDS = frozenset(".?!…")
_MARK = re.compile(r"-{2,}|\.{3,}|\(\(|\)\)|@+|.")


def is_speech(form: Form) -> bool:
    return is_word(form) or form.kind in (Kind.UNINTELLIGIBLE, Kind.MALFORMED, Kind.UNTRANSCRIBED)


def forms_among(wanted: set[str], utterance: Utterance) -> list[tuple[int, Form]]:
    """The forms of those of the utterance's tokens that are wanted, each after its position."""
    tokens, forms = utterance.tokens, utterance.tier.forms
    if wanted.isdisjoint(tokens):
        return []
    return [(position, forms[token]) for position, token in enumerate(tokens) if token in wanted]


def marks_of(form: Form) -> list[str]:
    """Each mark of punctuation in a token, with `--`, `...` and `((` as one each."""
    return [mark for mark in _MARK.findall(form.punctuation) if len(mark) == 1 or mark in form.text]


def leading(form: Form) -> str:
    """The marks at the start of a token."""
    return form.punctuation and _common_start(fold(form.text), form.punctuation)


def trailing(form: Form) -> str:
    return form.punctuation and _common_start(fold(form.text)[::-1], form.punctuation[::-1])[::-1]


def _common_start(text: str, marks: str) -> str:
    while not text.startswith(marks):
        marks = marks[:-1]
    return marks


def first_word(form: Form) -> str:
    return next(filter(is_word, form.parts), form).spoken


def is_initial(form: Form | None) -> bool:
    """Whether this is a capital letter and a period."""
    return form is not None and form.text[:1].isupper() and form.text[1:] in (".", ".,")


def is_shortened(form: Form, convention: Convention) -> bool:
    """Whether a period after this word may be its own, as in `Dr.`, `U. S.` and `F.B.I.`."""
    abbreviations = convention.definition.spoken.abbreviations
    return is_initial(form) or " " in form.spoken or form.intended in abbreviations


class Turn(NamedTuple):
    """An utterance that has speech."""

    utterance: Utterance
    first: int
    """The position of its first spoken token."""
    last: int
    before: str
    """The marks before the speech, with sounds and comments left out."""
    after: str

    @classmethod
    def of(cls, utterance: Utterance) -> "Turn | None":
        tokens, forms = utterance.tokens, utterance.tier.forms
        spoken = utterance.tier.tokens_where(is_speech)
        if spoken.isdisjoint(tokens):
            return None
        first, last, before, after = 0, len(tokens) - 1, "", ""
        while tokens[first] not in spoken:
            before += f"{forms[tokens[first]].punctuation} "
            first += 1
        while tokens[last] not in spoken:
            after = f" {forms[tokens[last]].punctuation}{after}"
            last -= 1
        before, after = before + leading(forms[tokens[first]]), trailing(forms[tokens[last]]) + after
        return cls(utterance, first, last, before, after)

    def form(self, position: int) -> Form:
        return self.utterance.tier.forms[self.utterance.tokens[position]]

    def flag(self, position: int, message: str, replacement: str | None = None, advice: str = "") -> Flag:
        return Flag(message, unsafe(replacement), advice, self.utterance, (position, position))


@lru_cache(maxsize=4)
def _turns_of(tier: Tier) -> list[Turn]:
    """Each rule in turn asks for those of the same few tiers."""
    return list(filter(None, map(Turn.of, tier)))


class TurnRule(TierRule):
    """Judges one speaker's turns. Those with only sounds are passed over: a sentence outlasts them."""

    needs = "whole turns, not a word on each line"
    example_convention = "ldc"

    def applies_to(self, tier: Tier) -> bool:
        return not isinstance(tier, WordTier)

    def check(self, tier: Tier) -> Flags:
        turns = _turns_of(tier)
        for before, turn, after in zip([None, *turns], turns, [*turns[1:], None], strict=False):
            yield from self.check_turn(before, turn, after)

    def check_turn(self, before: Turn | None, turn: Turn, after: Turn | None) -> Flags:
        raise NotImplementedError


class MarkRule(DocumentRule):
    """Finds marks that belong only at a turn's edge, or nowhere, and offers a comma."""

    example_convention = "ldc"

    def wanted(self, mark: str) -> bool:
        raise NotImplementedError

    def fault(self, mark: str, opens: bool, closes: bool) -> str:
        """What is wrong, if anything. A mark with no speech before it `opens` a turn."""
        raise NotImplementedError

    def check_document(self, document: Document) -> Flags:
        marked = document.tokens_where(self._holds_one)
        for utterance in document.utterances_with(marked):
            turn = Turn.of(utterance)
            first, last = (turn.first, turn.last) if turn else (len(utterance.tokens), -1)
            for at, form in forms_among(marked, utterance):
                for mark in dict.fromkeys(filter(self.wanted, marks_of(form))):
                    opens = at < first or (at == first and mark in leading(form))
                    closes = at > last or (at == last and mark in trailing(form))
                    if message := self.fault(mark, opens, closes):
                        flag = Flag(message, utterance=utterance, tokens=(at, at), facts=(mark,))
                        yield flag if opens or closes else _with_comma(flag, utterance, at, mark)

    def _holds_one(self, form: Form) -> bool:
        return bool(form.punctuation) and any(map(self.wanted, marks_of(form)))


def _with_comma(flag: Flag, utterance: Utterance, position: int, mark: str) -> Flag:
    form, previous = utterance.tier.forms[utterance.tokens[position]], utterance.form(position - 1)
    if form.text == mark and previous:
        if trailing(previous):
            return flag._replace(fix=unsafe(""))
        return flag._replace(fix=unsafe(f"{previous.text},"), tokens=(position - 1, position))
    if form.punctuation == mark and not leading(form) and form.text.count(mark) == 1:
        return flag._replace(fix=unsafe(form.text.replace(mark, ", ").rstrip()))
    return flag


class ConversationRule(DocumentRule):
    """Judges the turns of each recording, in the order in which they were spoken."""

    example_convention = "ldc"

    def wakes(self, form: Form) -> object:
        raise NotImplementedError

    def check(self, turns: list[Utterance], marked: set[str]) -> Flags:
        """`marked` are the tokens that wake the rule."""
        raise NotImplementedError

    def check_document(self, document: Document) -> Flags:
        marked = document.tokens_where(self.wakes)
        return [flag for turns in _conversations(document) for flag in self.check(turns, marked)]


@lru_cache(maxsize=1)
def _conversations(document: Document) -> list[list[Utterance]]:
    recordings: dict[object, list[Utterance]] = {}
    for utterance in document:
        if utterance.tokens and not isinstance(utterance.tier, WordTier):
            recordings.setdefault(utterance.tier.side.recording, []).append(utterance)
    return [sorted(turns, key=lambda turn: turn.start or 0) for turns in recordings.values()]

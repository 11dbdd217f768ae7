"""The raw counts behind a corpus's statistics. All are integers, so they add up the same in any grouping."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import mul, not_
from typing import NamedTuple

from conventions.model.forms import UNSCORED, Form, Kind
from conventions.model.markup import Markup
from conventions.model.time import SECOND
from conventions.model.transcript import Tier
from conventions.settings.workspace import Transcript

TENTHS = 10
"""Durations and rates are tallied in tenths."""

_WORD_MARKUP = {
    "partial": "partial words",
    "laughed": "laughed words",
    "mispronounced": "mispronunciations",
    "coined": "coinages",
    "variant": "pronunciation variants",
    "optional": "optional words",
}
_OTHER_MARKUP = {
    Kind.EVENT: "event: {}",
    Kind.OPEN: "span: {}",
    Kind.COMMENT: "comments",
    Kind.UNINTELLIGIBLE: "unintelligible stretches",
    Kind.UNTRANSCRIBED: "untranscribed stretches",
    Kind.ALTERNATION: "alternations",
    Kind.MALFORMED: "malformed tokens",
}


class Extreme(NamedTuple):
    duration: int
    place: str


class Counts:
    """Of one transcript, or of several added together."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.conversations: set[tuple[str, str]] = set()
        self.sides: set[tuple[tuple[str, str], str, str]] = set()
        self.vocabulary: set[str] = set()
        self.markup: Counter[str] = Counter()
        self.only_words: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.durations: Counter[int] = Counter()
        self.rates: Counter[int] = Counter()
        self.extremes: list[Extreme] = []
        """The shortest and the longest speech utterance, if any has times."""
        self.notes: dict[str, None] = {}

    @classmethod
    def of(cls, transcript: Transcript) -> "Counts":
        counts = cls()
        counts.totals["files"] = 1
        counts.notes = dict.fromkeys(transcript.notes)
        for tier in filter(len, transcript.document.tiers):
            counts._add_tier(tier)
        return counts

    def add(self, other: "Counts") -> None:
        for name, mine in vars(self).items():
            if name != "extremes":
                mine.update(getattr(other, name))
        self._add_extremes(other.extremes)

    def _add_extremes(self, others: list[Extreme]) -> None:
        if both := self.extremes + others:
            self.extremes = [min(both), max(both)]

    def _add_tier(self, tier: Tier) -> None:
        conversation = conversation_of(tier)
        self.conversations.add(conversation)
        self.sides.add((conversation, tier.channel, tier.speaker))
        meanings = _meanings_in(tier.forms.markup)
        meanings.learn(tier)
        for token in tier.vocabulary:
            self.vocabulary.update(meanings.words[token])
        for token in filter(meanings.markup.__contains__, tier.all_tokens):
            self.markup.update(meanings.markup[token])
        lengths = [sum(map(meanings.lengths.__getitem__, tokens)) for tokens in tier.tokens]
        self.totals["words"] += sum(lengths)
        if tier.one_word_each:
            self.notes["files of timed words have no utterances, so only their words are counted"] = None
            return
        speech = [not meanings.soundless.issuperset(tokens) for tokens in tier.tokens]
        self.totals["silence_utterances"] += speech.count(False)
        self.lengths.update(compress(lengths, speech))
        self.only_words.update(
            word
            for tokens, length in zip(tier.tokens, lengths, strict=True)
            if length == 1
            for token in tokens
            for word in meanings.words[token]
        )
        if tier.timed:
            self._add_times(tier, speech, lengths)

    def _add_times(self, tier: Tier, speech: list[bool], lengths: list[int]) -> None:
        every = tier.durations
        self.totals["timed_tiers"] += 1
        self.totals["silence_time"] += sum(time for time in compress(every, map(not_, speech)) if time > 0)
        rows = [row for row in compress(range(len(tier)), speech) if every[row] >= 0]
        if not rows:
            return
        times = [every[row] for row in rows]
        self.totals.update(speech_time=sum(times), squared_time=sum(map(mul, times, times)))
        self.durations.update([time * TENTHS // SECOND for time in times])
        self.rates.update(
            [lengths[row] * TENTHS * SECOND // every[row] for row in rows if lengths[row] and every[row]]
        )
        self.totals.update(
            longer_time=sum(every[row] for row in rows if lengths[row] > 1),
            longer_utterances=sum(lengths[row] > 1 for row in rows),
        )
        ends = (pick(rows, key=every.__getitem__) for pick in (min, max))
        self._add_extremes([Extreme(every[row], _place(tier, row)) for row in ends])


def conversation_of(tier: Tier) -> tuple[str, str]:
    """A folder and a name. A name that is only the file's own may recur in another folder."""
    path = tier.source.path
    name = tier.recording or path.stem
    return (str(path.absolute().parent) if path.name.startswith(f"{name}.") else ""), name


def _place(tier: Tier, row: int) -> str:
    if tier.has_ids:
        return tier.ids[row]
    return f"{tier.source.path}:{tier.source.position(tier.place(row).text[0])[0]}"


class _Meanings:
    """What each distinct token adds to the counts."""

    def __init__(self) -> None:
        self.words: dict[str, tuple[str, ...]] = {}
        self.lengths: dict[str, int] = {}
        self.markup: dict[str, tuple[str, ...]] = {}
        self.soundless: set[str] = set()

    def learn(self, tier: Tier) -> None:
        for token in tier.vocabulary.difference(self.words):
            forms = [] if token.upper() in UNSCORED else list(_counted_forms(tier.forms[token]))
            if all(form.kind is Kind.SILENCE for form in forms):
                self.soundless.add(token)
            self.words[token] = tuple(_spelling(form) for form in forms if form.kind is Kind.WORD)
            self.lengths[token] = len(self.words[token])
            if labels := tuple(label for form in forms for label in _labels(form)):
                self.markup[token] = labels


@lru_cache(maxsize=8)
def _meanings_in(markup: Markup) -> _Meanings:
    return _Meanings()


def _counted_forms(form: Form) -> Iterator[Form]:
    """The form and those inside it. Of an alternation, the first choice that is not empty counts."""
    yield form
    for inner in form.parts or next(filter(None, form.choices), ()):
        yield from _counted_forms(inner)


def _spelling(form: Form) -> str:
    """Without markup, punctuation or case, so that `Yeah,` and `[laughter-yeah]` are both `yeah`."""
    return f"{'-' * form.cut_start}{form.spoken or form.text}{'-' * form.cut_end}".lower()


def _labels(form: Form) -> list[str]:
    if form.kind is Kind.WORD:
        return [label for field, label in _WORD_MARKUP.items() if getattr(form, field)]
    return [_OTHER_MARKUP[form.kind].format(form.name or form.text)] if form.kind in _OTHER_MARKUP else []

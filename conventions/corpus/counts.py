"""The raw counts behind a corpus's statistics. All are integers, so they add up the same in any grouping."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, compress, count, repeat
from operator import attrgetter, mul, not_, sub

from conventions.model.forms import Form, Kind
from conventions.model.identity import Recording
from conventions.model.left_out import WORD, LeftOut, bracketed_words
from conventions.model.markup import Markup
from conventions.model.tier import Tier, WordTier
from conventions.model.time import SECOND
from conventions.normalizing.notation import is_unscored
from conventions.settings.transcript import Transcript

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
_marks_of = attrgetter(*_WORD_MARKUP)
_WORD, _SILENCE = Kind.WORD, {Kind.SILENCE}
_SOUNDLESS = {Kind.SILENCE, Kind.MARK, Kind.OPEN, Kind.CLOSE, Kind.GROUP}
_OTHER_MARKUP = {
    Kind.EVENT: "event: {}",
    Kind.OPEN: "span: {}",
    Kind.COMMENT: "comments",
    Kind.UNINTELLIGIBLE: "unintelligible stretches",
    Kind.UNTRANSCRIBED: "untranscribed stretches",
    Kind.ALTERNATION: "alternations",
    Kind.MALFORMED: "malformed tokens",
}


class CorpusCounts:
    """Of one transcript, or of several added together."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.sides: set[tuple[Recording, str, str]] = set()
        self.vocabulary: set[str] = set()
        self.markup: Counter[str] = Counter()
        self.only_words: Counter[str] = Counter()
        self.lengths: Counter[int] = Counter()
        self.durations: Counter[int] = Counter()
        self.rates: Counter[int] = Counter()
        self.extremes: set[tuple[int, str]] = set()
        """The duration and the place of each tier's shortest and longest speech utterance."""
        self.notes: dict[str, None] = {}
        self.left_out = LeftOut()

    def add(self, other: "CorpusCounts") -> None:
        for name, mine in vars(self).items():
            mine.update(getattr(other, name))

    def add_tier(self, tier: Tier, known: "_TokenTable") -> None:
        self.sides.add((recording_of(tier), tier.channel, tier.speaker))
        self.vocabulary.update(known.learn(tier))
        lengths, speech = self._add_tokens(tier.tokens, known)
        if isinstance(tier, WordTier):
            self.notes["files of timed words have no utterances, so only their words are counted"] = None
            return
        self.totals["silence_utterances"] += speech.count(False)
        self.lengths.update(compress(lengths, speech))
        lone_tokens = chain.from_iterable(compress(tier.tokens, map((1).__eq__, lengths)))
        self.only_words.update(chain.from_iterable(map(known.words.__getitem__, lone_tokens)))
        # A turn with one time has no known length.
        if tier.has_timed_utterances:
            self._add_times(tier, speech, lengths, known)

    def _add_tokens(self, rows: list[list[str]], known: "_TokenTable") -> tuple[list[int], list[bool]]:
        """For each row, its number of words and whether it is speech."""
        lengths, speech, marked = list(map(len, rows)), list(map(bool, rows)), list[str]()
        # Most rows are plain words, and so are counted already.
        for index in compress(count(), map(not_, map(known.unusual.isdisjoint, rows))):
            row = rows[index]
            if known.silent_or_marks.issuperset(row) and not known.silent.isdisjoint(row):
                lengths[index], speech[index] = 0, False
                continue
            for token in filter(known.unusual.__contains__, row):
                lengths[index] += len(known.words[token]) - 1
                marked.append(token)
        for token, uses in Counter(marked).items():
            for label in known.markup[token]:
                self.markup[label] += uses
            for what, words in known.uncounted[token]:
                self.left_out[what] += uses * words
        self.totals["words"] += sum(lengths)
        return lengths, speech

    def _add_times(self, tier: Tier, speech: list[bool], lengths: list[int], known: "_TokenTable") -> None:
        every, totals = tier.durations, self.totals
        if known.pauses:
            # A timed pause inside an utterance is silence too.
            pauses = [sum(map(known.pauses.get, row, repeat(0))) for row in tier.tokens]
            inside = [
                min(pause, max(time, 0)) * said
                for pause, time, said in zip(pauses, every, speech, strict=True)
            ]
            totals["silence_time"] += sum(inside)
            every = list(map(sub, every, inside))
        totals["timed_tiers"] += 1
        totals["silence_time"] += sum(filter((0).__lt__, compress(every, map(not_, speech))))
        rows = [row for row in compress(count(), speech) if every[row] >= 0]
        if not rows:
            return
        times, words = list(map(every.__getitem__, rows)), list(map(lengths.__getitem__, rows))
        longer = list(compress(times, map((1).__lt__, words)))
        totals["speech_time"] += sum(times)
        totals["squared_time"] += sum(map(mul, times, times))
        totals["longer_time"] += sum(longer)
        totals["longer_utterances"] += len(longer)
        tenth, scale = SECOND // TENTHS, SECOND * TENTHS
        self.durations.update([time // tenth for time in times])
        self.rates.update([n * scale // time for n, time in zip(words, times, strict=True) if n and time])
        for row in (rows[times.index(pick(times))] for pick in (min, max)):
            self.extremes.add((every[row], tier.ids[row] if tier.has_ids else tier[row].where))


class TranscriptCounter:
    """Counts the transcripts of one run. Known words are not listed again, so only the sum has them all."""

    def __init__(self) -> None:
        self._known: dict[Markup, _TokenTable] = defaultdict(_TokenTable)

    def counts(self, transcript: Transcript) -> CorpusCounts:
        counts = CorpusCounts()
        counts.totals["files"] = 1
        counts.notes = dict.fromkeys(transcript.document.notes)
        counts.left_out.update(transcript.document.left_out)
        for tier in filter(len, transcript.document.tiers):
            counts.add_tier(tier, self._known[tier.forms.markup])
        return counts


def recording_of(tier: Tier) -> Recording:
    """Where nothing names a recording, the file stands for one."""
    return tier.side.recording if tier.recording else Recording.of_file(tier.source)


class _TokenTable:
    """What each distinct token adds to the counts."""

    def __init__(self) -> None:
        self.words: dict[str, tuple[str, ...]] = {}
        self.markup: dict[str, tuple[str, ...]] = {}
        self.uncounted: dict[str, list[tuple[tuple[str, str], int]]] = {}
        self.unusual: set[str] = set()
        """The tokens that are anything but one plain word. Only they have `markup`."""
        self.silent: set[str] = set()
        self.silent_or_marks: set[str] = set()
        self.pauses: dict[str, int] = {}
        """The length of each pause that gives one."""

    def learn(self, tier: Tier) -> list[str]:
        """Returns the words of the tokens that are new."""
        new = tier.vocabulary.difference(self.words)
        for token in new:
            forms = [] if is_unscored(token) else list(_counted_forms(tier.forms[token]))
            kinds, words, labels = set[Kind](), list[str](), list[str]()
            for form in forms:
                kinds.add(form.kind)
                words += [_spelling(form)] if form.kind is _WORD else []
                labels += _labels(form)
            if kinds <= _SILENCE:
                self.silent.add(token)
            if kinds <= _SOUNDLESS:
                self.silent_or_marks.add(token)
                if length := sum(form.length for form in forms):
                    self.pauses[token] = length
            self.words[token] = tuple(words)
            if labels or len(self.words[token]) != 1:
                self.unusual.add(token)
                self.markup[token] = tuple(labels)
                self.uncounted[token] = list(filter(None, map(_uncounted, forms)))
        return [word for token in new for word in self.words[token]]


def _counted_forms(form: Form) -> Iterator[Form]:
    """The form and those inside it. Of an alternation, the first choice that is not empty counts."""
    yield form
    for inner in form.parts or next(filter(None, form.choices), ()):
        yield from _counted_forms(inner)


def _uncounted(form: Form) -> tuple[tuple[str, str], int] | None:
    if form.kind is Kind.MALFORMED:
        return (WORD, "in markup that `check` reports"), len(form.text.split())
    return bracketed_words(form)


def _spelling(form: Form) -> str:
    """Without markup, punctuation or case, so that `Yeah,` and `[laughter-yeah]` are both `yeah`."""
    return f"{'-' * form.cut_start}{form.spoken or form.text}{'-' * form.cut_end}".lower()


def _labels(form: Form) -> list[str]:
    if form.kind is _WORD:
        return list(compress(_WORD_MARKUP.values(), _marks_of(form)))
    if form.redacted or form.closes:
        # Only its partner tells whether a mark such as `°` opens a span.
        return ["redactions" if form.redacted else f"span mark: {form.text}"]
    return [_OTHER_MARKUP[form.kind].format(form.name or form.text)] if form.kind in _OTHER_MARKUP else []

"""Tiers and their utterances.

A tier keeps its utterances as columns, since an object for each would cost more than all the rules.
An `Utterance` is a view of one row, made when something needs it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, reduce
from operator import iadd, sub
from pathlib import Path
from typing import NamedTuple

from conventions.model.forms import Form, FormTest, is_silence
from conventions.model.markup import FormTable
from conventions.model.source import Place, Source, Span
from conventions.model.time import format_time


class Media(NamedTuple):
    """A transcript's own link to its audio."""

    path: Path | None
    offset: int = 0
    """The time in the audio at which the transcript's time 0 falls."""
    channel: int | None = None
    """Counted from 0, if the transcript says."""
    problem: str = ""
    """Why there is no path, such as a command standing in its place."""
    command: str = ""
    """Such a command, for a writer to copy. It is never run."""


class Tier:
    """One speaker's utterances in one recording, in the file's order."""

    forms: FormTable
    """Set by the engine once the convention is known."""

    def __init__(
        self,
        source: Source,
        texts: Sequence[str],
        ids: Sequence[str],
        place: Callable[[int], Place],
        *,
        starts: Sequence[int] = (),
        ends: Sequence[int] = (),
        speaker: str = "",
        recording: str = "",
        channel: str = "",
        name: str = "",
        has_ids: bool = True,
        id_prefix: str = "",
        covers_all_time: bool = False,
        blank_is_silence: bool = False,
        one_word_each: bool = False,
        media: Media | None = None,
        extras: Mapping[str, Sequence[object]] | None = None,
        read_words: Callable[[], "Tier | None"] | None = None,
    ) -> None:
        self.source, self.texts, self.ids = source, texts, ids
        self.place = place
        """Where the utterance with an index stands in the source. Called only for findings."""
        self.known_places: dict[int, Place] = {}
        self.starts, self.ends = starts, ends
        """Microseconds. Empty if the format has no times."""
        self.speaker, self.recording, self.channel = speaker, recording, channel
        self.name = name
        """What Praat or ELAN calls the tier."""
        self.has_ids = has_ids
        """False if the file has no ids and the reader made these up."""
        self.id_prefix = id_prefix
        """If set, each id should be this followed by the utterance's number."""
        self.covers_all_time = covers_all_time
        self.blank_is_silence = blank_is_silence
        self.one_word_each = one_word_each
        """The rows are timed words, as in CTM, and rules about utterances' lengths do not apply."""
        self.media = media
        self.extras = extras or {}
        """Further columns that the format holds, such as STM's labels."""
        self.read_words = read_words

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, index: int) -> "Utterance":
        return Utterance(self, range(len(self.texts))[index])

    def __iter__(self) -> Iterator["Utterance"]:
        return (Utterance(self, index) for index in range(len(self.texts)))

    @property
    def timed(self) -> bool:
        return bool(self.starts)

    @cached_property
    def durations(self) -> list[int]:
        return list(map(sub, self.ends, self.starts))

    @cached_property
    def tokens(self) -> list[list[str]]:
        return list(map(self.forms.split, self.texts))

    @cached_property
    def sizes(self) -> list[int]:
        """The number of tokens in each utterance."""
        return list(map(len, self.tokens))

    @cached_property
    def all_text(self) -> str:
        """The texts, one a line, for a rule to rule out a fault with one search."""
        return "\n".join(self.texts)

    @cached_property
    def all_tokens(self) -> list[str]:
        return reduce(iadd, self.tokens, [])

    @cached_property
    def vocabulary(self) -> set[str]:
        """The distinct tokens. Asking for them parses them."""
        tokens = set(self.all_tokens)
        self.forms.learn(tokens)
        return tokens

    def tokens_where(self, test: FormTest) -> set[str]:
        """A set in which to look up whether one of this tier's tokens passes `test`. Do not change it."""
        return self.forms.where(test) if self.vocabulary else set()

    def utterances_with(self, test: FormTest) -> list["Utterance"]:
        """The utterances in which some token passes `test`."""
        wanted = self.tokens_where(test)
        if wanted.isdisjoint(self.vocabulary):
            return []
        return [Utterance(self, i) for i, tokens in enumerate(self.tokens) if not wanted.isdisjoint(tokens)]

    @cached_property
    def silent(self) -> list[bool]:
        """For each utterance, whether it is silence and nothing else."""
        silences, blank = self.tokens_where(is_silence), self.blank_is_silence
        return [row[0] in silences and silences.issuperset(row) if row else blank for row in self.tokens]

    @cached_property
    def words(self) -> "Tier | None":
        """Word times, if the format has them: a row for each word, under its utterance's id."""
        words = self.read_words() if self.read_words else None
        if words is not None:
            words.forms = self.forms
        return words

    @cached_property
    def rows_by_id(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for index, name in enumerate(self.ids):
            rows.setdefault(name, []).append(index)
        return rows

    def with_texts(
        self, texts: Sequence[str], read_words: Callable[[], "Tier | None"] | None = None
    ) -> "Tier":
        """The same utterances with other texts, for a writer."""
        other = copy(self)
        for derived in ("tokens", "sizes", "all_text", "all_tokens", "vocabulary", "silent", "words"):
            vars(other).pop(derived, None)
        other.texts, other.read_words = texts, read_words
        return other

    def only(self, rows: Sequence[int]) -> "Tier":
        """Some of the utterances, for a writer."""
        other = self.with_texts([self.texts[row] for row in rows], self.read_words)
        for derived in ("durations", "rows_by_id"):
            vars(other).pop(derived, None)
        other.ids, other.known_places = [self.ids[row] for row in rows], {}
        if self.timed:
            other.starts, other.ends = [self.starts[row] for row in rows], [self.ends[row] for row in rows]
        other.extras = {name: [cells[row] for row in rows] for name, cells in self.extras.items()}
        other.place, other.covers_all_time = lambda index: self.place(rows[index]), False
        return other


class Utterance:
    __slots__ = ("index", "tier")

    def __init__(self, tier: Tier, index: int) -> None:
        self.tier, self.index = tier, index

    def __repr__(self) -> str:
        return f"Utterance({self.id!r}, {self.text!r})"

    @property
    def id(self) -> str:
        return self.tier.ids[self.index]

    @property
    def label(self) -> str:
        """How a message refers to it: by its id, or else its times."""
        if self.tier.has_ids or self.start is None or self.end is None:
            return self.id
        return f"the utterance at {format_time(self.start, 2)}–{format_time(self.end, 2)} s"

    @property
    def text(self) -> str:
        return self.tier.texts[self.index]

    @property
    def start(self) -> int | None:
        return self.tier.starts[self.index] if self.tier.starts else None

    @property
    def end(self) -> int | None:
        return self.tier.ends[self.index] if self.tier.ends else None

    @property
    def tokens(self) -> list[str]:
        return self.tier.tokens[self.index]

    @property
    def forms(self) -> list[Form]:
        return self.tier.forms.of(self.tokens)

    def form(self, position: int) -> Form | None:
        """The form of one token, or None past either end."""
        tokens = self.tokens
        return self.tier.forms[tokens[position]] if 0 <= position < len(tokens) else None

    @property
    def place(self) -> Place:
        # Remembered, or a long line with many findings would be split again for each.
        places = self.tier.known_places
        return places.get(self.index) or places.setdefault(self.index, self.tier.place(self.index))

    @property
    def where(self) -> str:
        """Its file and line, for a message."""
        source = self.tier.source
        return f"{source.path}:{source.position(self.place.text[0])[0]}"

    def token_spans(self) -> list[Span]:
        """Where each token stands in the text."""
        text, spans, end = self.text, [], 0
        for token in self.tokens:
            start = text.index(token, end)
            end = start + len(token)
            spans.append((start, end))
        return spans

    def word_rows(self) -> list[int | None] | None:
        """For each token, its row in `tier.words`, or None for a silence.

        None if there are no word times, or they are for other words.
        """
        words = self.tier.words
        if words is None:
            return None
        forms = self.tier.forms
        rows = [row for row in words.rows_by_id.get(self.id, ()) if not is_silence(forms[words.texts[row]])]
        sounded = [token for token in self.tokens if not is_silence(forms[token])]
        if sounded != [words.texts[row] for row in rows]:
            return None
        remaining = iter(rows)
        return [None if is_silence(form) else next(remaining) for form in self.forms]

"""From an aligned word back to its utterance, its line and its time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import accumulate
from operator import methodcaller

from conventions.model.tier import Utterance
from conventions.normalizing.notation import split_words
from conventions.scoring.align.ragged import Ints, Ragged, ranges
from conventions.scoring.inputs.encoding import Encoded


@dataclass(frozen=True)
class Origins:
    """Where one side's aligned words came from. A place is an index into the alignment's flat arrays."""

    encoded: Encoded
    parts: Ragged
    """The encoded words, in rows or in parts of rows."""
    taken: Ints
    """The parts that were aligned, in order."""
    changes: tuple[Callable[[Ints], Ints], ...] = ()
    """What was then done to their words, in order."""

    def grown(self, lengths: Ints, rows: Ints) -> "Origins":
        """After each word became its row of a table, whose rows have these lengths."""
        return replace(self, changes=(*self.changes, partial(_grown, lengths, rows)))

    def reordered(self, order: Ints) -> "Origins":
        """After the words at these places were taken, in this order."""
        return replace(self, changes=(*self.changes, methodcaller("take", order)))

    @cached_property
    def _words(self) -> Ints:
        words = ranges(self.parts.starts[self.taken], self.parts.lengths[self.taken])
        for change in self.changes:
            words = change(words)
        return words

    @cached_property
    def rows(self) -> Ints:
        """The row of the transcripts for each place."""
        return self.encoded.words.rows_of(self._words)

    def utterance(self, place: int) -> Utterance:
        return self.encoded.transcripts[self.rows.item(place)]

    def where(self, places: list[int]) -> str | None:
        """`path:line` of the last of some aligned words."""
        return self.utterance(places[-1]).where if places else None

    def times(self, places: list[int]) -> tuple[int, int] | None:
        """From the start of the first of some aligned words to the end of the last."""
        if places and (first := self._word_times(places[0])) and (last := self._word_times(places[-1])):
            return first[0], last[1]
        return None

    def _word_times(self, place: int) -> tuple[int, int] | None:
        utterance = self.utterance(place)
        if utterance.start is None or utterance.end is None:
            return None
        if (timed := utterance.tier.words) and (rows := utterance.word_rows()):
            word = self._words[place] - self.encoded.words.bounds[self.rows.item(place)]
            said = self.encoded.normalizers[utterance.tier].words(utterance.tokens)
            stops = accumulate(len(split_words(words)) for words in said)
            found = next((each for each, stop in zip(rows, stops, strict=True) if stop > word), None)
            if found is not None:
                return timed.starts[found], timed.ends[found]
        return utterance.start, utterance.end


def _grown(lengths: Ints, rows: Ints, words: Ints) -> Ints:
    return words.repeat(lengths[rows])

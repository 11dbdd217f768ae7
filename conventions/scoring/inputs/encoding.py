"""From a side's marked-up texts to rows of word ids. Each distinct token is normalized once."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from operator import itemgetter

import numpy as np

from conventions.model.garbled import garbled_words
from conventions.model.left_out import UTTERANCE
from conventions.normalizing.glm import Glm, Role
from conventions.normalizing.normalizer import Normalizer
from conventions.normalizing.notation import is_unscored, split_words, without_tag
from conventions.normalizing.style import Style
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import CLOSE, OPEN, WordIds
from conventions.scoring.inputs.chunks import split_texts
from conventions.scoring.inputs.tokens import normalized, tokenized
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.support.errors import ContentError

Problems = dict[int, dict[str, str]]
"""For each row that cannot be scored, the pieces of its text that have no meaning, and why."""


@dataclass(frozen=True)
class Encoded:
    """A side's words, a row for each of its rows."""

    side: TranscriptSet
    words: Ragged
    ignored: Bools
    problems: Problems
    normalizers: list[tuple[int, Normalizer]]
    """Each with the first row that it serves."""

    def words_per_token(self, row: int) -> list[int]:
        normalizer = self.normalizers[bisect_right(self.normalizers, row, key=itemgetter(0)) - 1][1]
        return [len(split_words(words)) for words in normalizer.words(self.side[row].tokens)]

    def refuse_problems(self, rows: Ints) -> None:
        """Raise an error naming each place among these rows that cannot be scored."""
        if self.problems and (faulty := np.intersect1d(rows, list(self.problems))).size:
            places = [place for row in faulty.tolist() for place in self._places(row)]
            raise ContentError("\n".join(places + self.side.transcripts[0].advice))

    def _places(self, row: int) -> Iterator[str]:
        utterance = self.side[row]
        source = utterance.tier.source
        for token, why in self.problems[row].items():
            start = max(utterance.text.find(token), 0)
            line, column = source.position(utterance.place.locate((start, start))[0])
            yield f"{source.path}:{line}:{column}: {why}"


class Encoder:
    """Gives one numbering to the words of all the sides that are to be aligned."""

    def __init__(self, style: Style, glm: Glm | None = None, digits: bool = False) -> None:
        # Whatever a style writes for training, in scoring case means nothing and events are not words.
        self._style = style._replace(case="upper", events="drop", unintelligible="")
        self.ids = WordIds()
        self._normalizer = cache(partial(Normalizer, self._style, readings=True, digits=digits))
        self._filter = cache(glm.filter) if glm else None

    def encode(self, side: TranscriptSet, role: Role) -> Encoded:
        parts, normalizers, ignored = [], [], np.zeros(len(side), bool)
        problems: Problems = {}
        for span, convention, format_name in side.stretches():
            first, normalizer = (
                span.start,
                self._normalizer(convention, role == "ref" or not self._style.marks_references),
            )
            normalizers.append((first, normalizer))
            tokens, rows = tokenized(side.column(lambda tier: tier.texts, span), normalizer)
            outputs, output_rows = normalized(tokens, rows, normalizer, side, first)

            if normalizer.dropping:
                uses = np.bincount(rows.values, minlength=len(tokens)).tolist()
                normalizer.count_dropped(zip(tokens, uses, strict=True), side.left_out)
            marks = [number for number, token in enumerate(tokens) if is_unscored(token)]
            ignored[[first + row for row, _ in rows.find(marks)]] = True
            refused = normalizer.refused
            for row, number in rows.find([number for number, token in enumerate(tokens) if token in refused]):
                problems.setdefault(first + row, {})[tokens[number]] = refused[tokens[number]]

            if role == "ref" and not "".join(tokens).isascii():
                # A recogniser's garbled word is simply wrong, but a reference's would count against it.
                for row, text in enumerate(side.column(lambda tier: tier.texts, span), first):
                    for each in garbled_words(text, convention.lexicon.vouches_for):
                        problems.setdefault(row, {})[each.word] = each.problem

            if self._filter:
                outputs, output_rows = split_texts(
                    _filtered(outputs, output_rows, self._filter(format_name, role))
                )
            parts.append(output_rows.expanded(self._numbered(outputs, split=not self._filter)))
        side.left_out[UTTERANCE, "marked as not to be scored"] += int(ignored.sum())
        words = Ragged.stacked(parts)
        unclosed = words.count(words.values == OPEN)
        unclosed -= words.count(words.values == CLOSE)
        for row in np.flatnonzero(unclosed).tolist():
            problems.setdefault(row, {"{": "the braces of this alternation do not pair up"})
        return Encoded(side, words, ignored, problems, normalizers)

    def _numbered(self, outputs: list[str], split: bool) -> Ragged:
        ids, verbatim = self.ids, self._style.verbatim

        def numbers(output: str) -> list[int]:
            words = split_words(output) if split else [output]
            return [ids[without_tag(word) if verbatim else word] for word in words]

        return Ragged.from_lists([(ids[text],) if text.isalpha() else numbers(text) for text in outputs])


def _filtered(outputs: list[str], rows: Ragged, glm_filter: Callable[[str], str]) -> list[str]:
    words = np.array(outputs, object)[rows.values].tolist()
    texts = (" ".join(filter(None, words[start:stop])) for start, stop in pairwise(rows.bounds.tolist()))
    return list(map(cache(glm_filter), texts))

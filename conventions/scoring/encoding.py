"""From a side's marked-up texts to rows of word ids. Each distinct token is normalized once."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from conventions.errors import ContentError
from conventions.normalizing.glm import Glm, Role
from conventions.normalizing.normalizer import Normalizer
from conventions.normalizing.notation import split_words, without_tag
from conventions.normalizing.style import Style
from conventions.scoring.chunks import split_texts
from conventions.scoring.ragged import Bools, Ints, Ragged
from conventions.scoring.side import Side, is_ignored
from conventions.scoring.vocabulary import CLOSE, OPEN, WordIds

# Stands for a space inside a token. No text holds one, since files with zero bytes are refused.
_GLUE = "\0"

Problems = dict[int, dict[str, str]]
"""For each row that cannot be scored, the pieces of its text that have no meaning, and why."""


@dataclass(frozen=True)
class Encoded:
    """A side's words, a row for each of its rows."""

    side: Side
    words: Ragged
    ignored: Bools
    problems: Problems
    normalizers: list[tuple[int, Normalizer]]
    """Each with the first row that it serves."""

    def words_per_token(self, row: int) -> list[int]:
        normalizer = self.normalizers[bisect_right(self.normalizers, row, key=itemgetter(0)) - 1][1]
        return [len(split_words(normalizer[token])) for token in self.side[row].tokens]

    def refuse_problems(self, rows: Ints) -> None:
        """Raise an error naming each place among these rows that cannot be scored."""
        if self.problems and (faulty := np.intersect1d(rows, list(self.problems))).size:
            raise ContentError("\n".join(place for row in faulty.tolist() for place in self._places(row)))

    def _places(self, row: int) -> Iterator[str]:
        utterance = self.side[row]
        source = utterance.tier.source
        for token, why in self.problems[row].items():
            start = max(utterance.text.find(token), 0)
            line, column = source.position(utterance.place.locate((start, start))[0])
            yield f"{source.path}:{line}:{column}: {why}"


class Encoder:
    """Gives one numbering to the words of all the sides that are to be aligned."""

    def __init__(self, style: Style, glm: Glm | None = None) -> None:
        # Whatever a style writes for training, in scoring case means nothing and events are not words.
        self._style = style._replace(case="upper", events="drop", unintelligible="")
        self.ids = WordIds()
        self._filter = cache(glm.filter) if glm else None

    def encode(self, side: Side, role: Role) -> Encoded:
        texts = side.column(lambda tier: tier.texts)
        parts, normalizers, ignored = [], [], np.zeros(len(side), bool)
        problems: Problems = {}
        alike = groupby(
            zip(side.transcripts, side.spans, strict=True), lambda pair: (pair[0].convention, pair[0].format)
        )
        for (convention, format), run in alike:
            spans = [span for _, span in run]
            first, normalizer = (
                spans[0].start,
                Normalizer(self._style, convention, role == "ref", readings=True),
            )
            normalizers.append((first, normalizer))
            tokens, rows = split_texts(_glued(texts[first : spans[-1].stop], normalizer))
            outputs = [
                normalizer[token] if token.isprintable() else _words_of(token, normalizer) for token in tokens
            ]

            marks = [number for number, token in enumerate(tokens) if len(token) > 20 and is_ignored(token)]
            ignored[[first + row for row, _ in rows.find(marks)]] = True
            refusals = _refusals(tokens, normalizer)
            for row, token in rows.find(list(refusals)):
                problems.setdefault(first + row, {}).update(refusals[token])

            if self._filter:
                outputs, rows = split_texts(_filtered(outputs, rows, self._filter(format.name, role)))
            parts.append(rows.expanded(self._numbered(outputs, split=not self._filter)))
        words = Ragged.stacked(parts)
        for row in np.flatnonzero(
            words.count(words.values == OPEN) != words.count(words.values == CLOSE)
        ).tolist():
            problems.setdefault(row, {"{": "the braces of this alternation do not pair up"})
        return Encoded(side, words, ignored, problems, normalizers)

    def _numbered(self, outputs: list[str], split: bool) -> Ragged:
        ids, verbatim = self.ids, self._style.verbatim

        def numbers(output: str) -> list[int]:
            words = split_words(output) if split else [output]
            return [ids[without_tag(word) if verbatim else word] for word in words]

        return Ragged.from_lists([(ids[text],) if text.isalpha() else numbers(text) for text in outputs])


def _glued(texts: list[str], normalizer: Normalizer) -> list[str]:
    """The texts, with no space inside a token."""
    markup = normalizer.convention.forms.markup
    verbatim = normalizer.style.verbatim
    if markup.splits_at_spaces and not verbatim:
        return texts
    joiners = "{" if verbatim else markup.joiners

    def glue(text: str) -> str:
        # Unparsed, a slash's meaning depends on the braces round it, so such a text is one token.
        tokens = [text] if verbatim else markup.split(text)
        return " ".join([_GLUE.join(token.split()) for token in tokens])

    if not joiners:
        return list(map(glue, texts))
    everything = "".join(texts)
    present = [joiner for joiner in joiners if joiner in everything]
    rows = {row for joiner in present for row, text in enumerate(texts) if joiner in text}
    texts = texts.copy()
    for row in rows:
        texts[row] = glue(texts[row])
    return texts


def _tokens_of(chunk: str) -> list[str]:
    """A chunk is one token, unless it holds a tab or some other blank."""
    return [token.replace(_GLUE, " ") for token in chunk.split()]


def _words_of(chunk: str, normalizer: Normalizer) -> str:
    return " ".join(filter(None, map(normalizer.__getitem__, _tokens_of(chunk))))


def _refusals(chunks: list[str], normalizer: Normalizer) -> dict[int, dict[str, str]]:
    refused = normalizer.refused
    found = (
        ({t: refused[t] for t in _tokens_of(chunk) if t in refused} for chunk in chunks) if refused else ()
    )
    return {number: reasons for number, reasons in enumerate(found) if reasons}


def _filtered(outputs: list[str], rows: Ragged, glm_filter: Callable[[str], str]) -> list[str]:
    words = np.array(outputs, object)[rows.values].tolist()
    texts = (" ".join(filter(None, words[start:stop])) for start, stop in pairwise(rows.bounds.tolist()))
    return list(map(cache(glm_filter), texts))

"""A stretch of a side's rows as numbered tokens, and the words that a style makes of them."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

import numpy as np

from conventions.normalizing.normalizer import Normalizer
from conventions.scoring.align.ragged import Ragged
from conventions.scoring.inputs.chunks import split_texts
from conventions.scoring.inputs.transcript_set import TranscriptSet

# Stands for a space inside a token. No text holds one, since files with zero bytes are refused.
_GLUE = "\0"
_TEXTS_SEARCHED_AT_ONCE = 500


def tokenized(texts: list[str], normalizer: Normalizer) -> tuple[list[str], Ragged]:
    """The distinct tokens, and for each text a row of indexes into them."""
    chunks, rows = split_texts(_glued(texts, normalizer))
    if "".join(chunks).isprintable():
        return chunks, rows
    # Some chunks hold glue, or a tab or other blank that makes them several tokens.
    numbers: dict[str, int] = {}
    table = [[numbers.setdefault(token, len(numbers)) for token in chunk.split()] for chunk in chunks]
    return [token.replace(_GLUE, " ") for token in numbers], rows.expanded(Ragged.from_lists(table))


def _glued(texts: list[str], normalizer: Normalizer) -> list[str]:
    """The texts, with no space inside a token."""
    markup, verbatim = normalizer.convention.forms.markup, normalizer.style.verbatim
    if markup.splits_at_spaces and not verbatim:
        return texts

    def glue(text: str) -> str:
        # Unparsed, a slash's meaning depends on the braces round it, so such a text is one token.
        tokens = [text] if verbatim else markup.split(text)
        return " ".join([_GLUE.join(token.split()) for token in tokens])

    joiners = "{" if verbatim else markup.joiners
    if not joiners:
        return list(map(glue, texts))
    joined: set[int] = set()
    for first in range(0, len(texts), _TEXTS_SEARCHED_AT_ONCE):
        block = texts[first : first + _TEXTS_SEARCHED_AT_ONCE]
        for joiner in filter("".join(block).__contains__, joiners):
            joined.update(row for row, text in enumerate(block, first) if joiner in text)
    return [glue(text) if row in joined else text for row, text in enumerate(texts)] if joined else texts


def normalized(
    tokens: list[str], rows: Ragged, normalizer: Normalizer, side: TranscriptSet, first_row: int
) -> tuple[list[str], Ragged]:
    """Texts in NIST's notation, and `rows` with an index into them in place of each token."""
    outputs = list(map(normalizer.__getitem__, tokens))
    if normalizer.leaning.isdisjoint(tokens):
        return outputs, rows
    # These tokens, such as `$5` before `million`, are read with their neighbours.
    places = np.flatnonzero(np.array(list(map(normalizer.leaning.__contains__, tokens)))[rows.values])
    values, between = rows.values.copy(), cache(normalizer.between)
    numbers: dict[str, int] = {}
    for around in _neighbourhoods(places.tolist(), rows.rows_of(places).tolist(), rows, side, first_row):
        texts = ("" if place is None else tokens[rows.values[place]] for place in around)
        for place, words in zip(around[1:], between(*texts), strict=False):
            if place is not None:
                values[place] = len(outputs) + numbers.setdefault(words, len(numbers))
    return outputs + list(numbers), Ragged(values, rows.bounds)


def _neighbourhoods(
    places: list[int], their_rows: list[int], rows: Ragged, side: TranscriptSet, first_row: int
) -> Iterator[tuple[int | None, int | None, int | None]]:
    """The places before, at and after each place. Timed words have their neighbours in other rows."""

    @cache
    def links(tier: int) -> tuple[dict[int, int], dict[int, int]]:
        in_time = (side.rows([tier]) - first_row).tolist() if side.tiers[tier].one_word_each else []
        following = dict(pairwise(row for row in in_time if rows.bounds[row + 1] > rows.bounds[row]))
        return {after: row for row, after in following.items()}, following

    for place, row in zip(places, their_rows, strict=True):
        previous, following = (each.get(row) for each in links(int(side.tier_of[first_row + row])))
        before = None if previous is None else int(rows.bounds[previous + 1]) - 1
        after = None if following is None else int(rows.bounds[following])
        yield (
            place - 1 if place > rows.bounds[row] else before,
            place,
            place + 1 if place + 1 < rows.bounds[row + 1] else after,
        )

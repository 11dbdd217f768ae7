"""From rows of units to rows of words, for many pairs at once."""

from itertools import pairwise

import numpy as np

from conventions.normalizing.reconciler import respellings
from conventions.normalizing.spellings import Spellings
from conventions.normalizing.units import WRITTEN
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import FIRST_WORD, WordIds
from conventions.scoring.inputs.joins import may_join


def usual_table(units: list[str], spellings: Spellings, ids: WordIds) -> Ragged:
    """For each unit, the ids of its usual words."""
    marks = [[number] for number in range(FIRST_WORD)]
    return Ragged.from_lists(
        marks + _numbered(list(map(spellings.words.__getitem__, units[FIRST_WORD:])), ids)
    )


def _numbered(texts: list[str], ids: WordIds) -> list[list[int]]:
    return [[ids[text]] if text.isalpha() else [ids[word] for word in text.split()] for text in texts]


def reconciled(
    units: list[str], spellings: Spellings, ids: WordIds, reference: Ragged, hypothesis: Ragged
) -> tuple[Ragged, Ints]:
    """A table of word ids, and its row for each unit of the hypothesis. The sides are paired row by row.

    The table starts with the usual words of `units`, which are those of the reference.
    """
    shown = units[:FIRST_WORD] + list(map(spellings.shown.__getitem__, units[FIRST_WORD:]))
    tables = np.array(units, object), np.array(shown, object)
    rows = np.flatnonzero(may_differ_in_spelling(shown, spellings, reference, hypothesis))
    said, heard = reference.take(rows), hypothesis.take(rows)
    (said_units, said_shown), (heard_units, heard_shown) = (
        [table[side.values].tolist() for table in tables] for side in (said, heard)
    )
    places, texts = list[int](), list[str]()
    spans = zip(pairwise(said.bounds.tolist()), pairwise(heard.bounds.tolist()), strict=True)
    for start, ((first, stop), (heard_first, heard_stop)) in zip(
        hypothesis.starts[rows].tolist(), spans, strict=True
    ):
        down, across = slice(first, stop), slice(heard_first, heard_stop)
        changes = respellings(
            spellings, (said_units[down], heard_units[across]), (said_shown[down], heard_shown[across])
        )
        places += map(start.__add__, changes)
        texts += changes.values()
    table = Ragged.stacked([usual_table(units, spellings, ids), Ragged.from_lists(_numbered(texts, ids))])
    values = hypothesis.values.copy()
    values[places] = len(units) + np.arange(len(places))
    return table, values


def may_differ_in_spelling(
    shown: list[str], spellings: Spellings, reference: Ragged, hypothesis: Ragged
) -> Bools:
    """The unlike pairs with a word that may stand for others, or that starts with two of the other side's."""
    is_flexible = np.fromiter(map(spellings.flexible.__contains__, shown), bool, len(shown))
    # A numeral's unit holds all its readings, which would be many beginnings to no purpose.
    chosen = may_join(["" if each[:1] == WRITTEN else each for each in shown], reference, hypothesis)
    for side in reference, hypothesis:
        chosen |= side.count(is_flexible[side.values]) > 0
    rows = np.flatnonzero(chosen & (reference.lengths == hypothesis.lengths))
    said, heard = reference.take(rows), hypothesis.take(rows)
    chosen[rows] = said.count(said.values != heard.values) > 0
    return chosen & (reference.lengths > 0) & (hypothesis.lengths > 0)

"""Words that depend on the tokens beside them, such as those of `$5 million`, among rows of numbers."""

import numpy as np

from conventions.normalizing.normalizer import Normalizer
from conventions.scoring.ragged import Ragged
from conventions.scoring.side import Side


def amend(
    normalizer: Normalizer, tokens: list[str], outputs: list[str], rows: Ragged, side: Side, first: int
) -> Ragged:
    """The rows, with each leaning token pointing at its words in that place, which join `outputs`.

    `rows` are those of `side` from row `first` on.
    """
    if not normalizer.leaning:
        return rows
    leaning = [number for number, token in enumerate(tokens) if token in normalizer.leaning]
    # Timed words read on from row to row, and utterances do not.
    runs = np.where(side.where(lambda tier: tier.one_word_each), ~side.tier_of, np.arange(len(side)))
    run_of, values = runs[first : first + len(rows)].repeat(rows.lengths), rows.values.copy()
    numbers: dict[str, int] = {}

    def token_at(place: int, run: int) -> str:
        return tokens[rows.values[place]] if 0 <= place < len(values) and run_of[place] == run else ""

    for place in np.flatnonzero(np.isin(values, leaning)).tolist():
        around = (token_at(place + step, run_of[place]) for step in (-1, 0, 1))
        for step, words in enumerate(normalizer.between(*around)):
            values[place + step] = numbers.setdefault(words, len(outputs) + len(numbers))
    outputs += numbers
    return Ragged(values, rows.bounds)

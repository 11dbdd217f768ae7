"""Words that depend on the tokens beside them, such as those of `$5 million`, among rows of numbers."""

from collections.abc import Callable

import numpy as np

from conventions.normalizing.normalizer import Normalizer
from conventions.scoring.ragged import Ints, Ragged


def amend(
    normalizer: Normalizer, tokens: list[str], outputs: list[str], rows: Ragged, runs: Callable[[], Ints]
) -> Ragged:
    """The rows, with each leaning token pointing at its words in that place, which join `outputs`.

    `runs` gives each row a number. Rows that share one, as the words of a CTM channel do, read on.
    """
    if not normalizer.leaning:
        return rows
    leaning = [number for number, token in enumerate(tokens) if token in normalizer.leaning]
    run_of, values = runs().repeat(rows.lengths), rows.values.copy()
    numbers: dict[str, int] = {}

    def token_at(place: int, run: int) -> str:
        return tokens[rows.values[place]] if 0 <= place < len(values) and run_of[place] == run else ""

    for place in np.flatnonzero(np.isin(values, leaning)).tolist():
        around = (token_at(place + step, run_of[place]) for step in (-1, 0, 1))
        for step, words in enumerate(normalizer.between(*around)):
            values[place + step] = numbers.setdefault(words, len(outputs) + len(numbers))
    outputs += numbers
    return Ragged(values, rows.bounds)

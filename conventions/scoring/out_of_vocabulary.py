"""The share of a text's words that a lexicon lacks."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from conventions.markup.lexicon import Lexicon
from conventions.scoring.align.vocabulary import is_fragment, spelling_of
from conventions.support.grouping import ranked


class OutOfVocabulary(NamedTuple):
    rate: float | None
    words: int
    unknown: dict[str, int]
    """How often the text has each word that the lexicon lacks, the commonest first."""

    @classmethod
    def of(cls, counts: Iterable[tuple[str, int]], lexicon: Lexicon) -> "OutOfVocabulary":
        """From normalized words and counts. Fragments and classes such as `%HESITATION` are left out."""
        looked_up = 0
        unknown: Counter[str] = Counter()
        for written, count in counts:
            word = spelling_of(written)
            if count and not is_fragment(word) and word[0] != "%":
                looked_up += count
                if word not in lexicon:
                    unknown[word] += count
        return cls(unknown.total() / looked_up if looked_up else None, looked_up, ranked(unknown))

"""Different spellings that score as the same word."""

import re
from itertools import combinations
from pathlib import Path

from conventions.errors import ReadError
from conventions.model.markup import fold
from conventions.reading.decoding import load_source

HESITATION = "%HESITATION"
HESITATIONS = ["AH", "EH", "ER", "ERM", "HM", "HMM", "HUH", "MM", "MMM", "UH", "UHH", "UHM", "UM", "UMM"]
HESITATION_PAIRS = [(HESITATION, word) for word in HESITATIONS]


def read_homophones(path: Path, encoding: str, apostrophe: str) -> list[tuple[str, str]]:
    """Each line lists words that sound alike. A word on two lines does not join them."""
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate(load_source(path, encoding).lines, 1):
        if line.lstrip().startswith(("#", ";;")):
            continue
        words = re.findall(r'[^\s,;"]+', fold(line).upper().replace("'", apostrophe))
        if len(words) == 1:
            raise ReadError(path, "expected two or more words that sound alike, such as `two to too`", number)
        pairs += combinations(words, 2)
    if not pairs:
        raise ReadError(path, "lists no homophones; a line looks like `two to too`")
    return pairs

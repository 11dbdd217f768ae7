"""A user's file of words that sound alike."""

import re
from itertools import combinations
from pathlib import Path

from conventions.io.decoding import load_source
from conventions.model.markup import fold
from conventions.support.errors import ReadError

_COMMENT = re.compile(r"^\s*;;.*|(?:^|\s)#.*")


def read_homophones(path: Path, encoding: str, apostrophe: str) -> list[tuple[str, str]]:
    """Each pair of words that share a line, in upper case. Raises `ReadError` for a line of another kind."""
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate(load_source(path, encoding).lines, 1):
        line = fold(_COMMENT.sub("", line)).upper().replace("'", apostrophe)
        cells = list(filter(None, (cell.replace('"', " ").split() for cell in re.split(r"[,;\t]", line))))
        words = [word for cell in cells for word in cell]
        if 1 < len(cells) < len(words):
            phrase = next(" ".join(cell).lower() for cell in cells if len(cell) > 1)
            raise ReadError(path, f"`{phrase}` is more than one word; map phrases with a GLM file", number)
        if len(words) == 1:
            raise ReadError(path, "expected two or more words that sound alike, such as `two to too`", number)
        pairs += combinations(words, 2)
    if not pairs:
        raise ReadError(path, "lists no homophones; a line looks like `two to too`")
    return pairs

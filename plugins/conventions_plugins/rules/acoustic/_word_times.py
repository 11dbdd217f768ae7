"""When an utterance's words start and end, by its word file."""

from conventions.api import Utterance


def spoken_period(utterance: Utterance) -> tuple[int, int] | None:
    """From the start of the first token that is not a silence to the end of the last, if they have times."""
    words = utterance.tier.words
    rows = [row for row in utterance.word_rows() or () if row is not None]
    return (words.starts[rows[0]], words.ends[rows[-1]]) if words and rows else None

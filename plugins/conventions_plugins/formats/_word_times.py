"""Times for single words."""

from collections.abc import Sequence
from itertools import accumulate

from conventions.api import ContentError, Tier, WordTier


def share_time(start: int, end: int, words: Sequence[str]) -> list[tuple[int, int, str]]:
    """For words that nobody has timed apart: they share a stretch by their lengths."""
    if len(words) < 2:
        return [(start, end, word) for word in words]
    letters = list(accumulate(map(len, words), initial=0))
    times = [start + (end - start) * count // letters[-1] for count in letters]
    return list(zip(times, times[1:], words, strict=False))


def timed_words(tier: Tier, format: str) -> Tier:
    """The tier's words with their times. They are never made up from an utterance's."""
    if isinstance(tier, WordTier):
        return tier
    if not any(tier.texts):
        return tier.only([])
    if tier.words is None:
        raise ContentError(f"{tier.source.path}: has no word times, which the {format} format needs")
    return tier.words

from collections.abc import Iterator
from itertools import pairwise

from conventions.api import Flag, Flags, Tier, TierRule, Utterance, option, unsafe
from conventions.model.time import SECOND

_QUICKEST_WORD = SECOND // 10


class RepeatedText(TierRule):
    """Finds a stretch of words that stands twice in a row.

    Speakers repeat a few words all the time, but hardly ever a long stretch exactly. That comes from
    pasting twice. Where word times show that it was said twice, it passes.

    Bad:
        we drove up to the lake with all the kids we drove up to the lake with all the kids

    Good:
        i think i think we we drove up to the lake
        no no no no no no no no no no no no no no no no no no
    """

    severity = "warning"
    min_words = option(8, "The fewest words in a stretch that counts.")

    def check(self, tier: Tier) -> Flags:
        least = max(2, self.min_words)
        earlier = None
        for index, tokens in enumerate(tier.tokens):
            if len(tokens) < least:
                continue
            if tokens == earlier and _is_varied(tokens, least) and not _was_heard(tier[index], 0, None):
                yield Flag("this repeats the speaker's last long utterance", utterance=tier[index])
            earlier = tokens
            for first, last in _second_copies(tokens, least) if _can_repeat(tokens, least) else ():
                if not _was_heard(tier[index], first, last + 1):
                    message = f"these {last - first + 1} words repeat the ones before them"
                    yield Flag(message, unsafe(""), utterance=tier[index], tokens=(first, last))


def _can_repeat(tokens: list[str], least: int) -> bool:
    """A repeat needs this many tokens, and pairs of tokens, to occur again. Few utterances have them."""
    most = len(tokens) - least
    return most >= least and len({*tokens}) <= most and len({*pairwise(tokens)}) <= most


def _is_varied(tokens: list[str], least: int) -> bool:
    """Whether the stretch is long, and more than a few words over and over."""
    return len(tokens) >= least and 4 * len(set(tokens)) >= 3 * least


def _was_heard(utterance: Utterance, start: int, stop: int | None) -> bool:
    """Whether word times leave time to say the stretch. An aligner squeezes text that is not there."""
    words, rows = utterance.tier.words, (utterance.word_rows() or [])[start:stop]
    lengths = [words.durations[row] for row in rows if row is not None] if words else []
    return bool(lengths) and sum(lengths) >= _QUICKEST_WORD * len(lengths)


def _second_copies(tokens: list[str], least: int) -> Iterator[tuple[int, int]]:
    openings = zip(*(tokens[offset:] for offset in range(least)), strict=False)
    last_seen: dict[tuple[str, ...], int] = {}
    resume = 0
    for here, opening in enumerate(openings):
        earlier, last_seen[opening] = last_seen.get(opening), here
        if earlier is None or here < resume:
            continue
        length = here - earlier
        same = next(
            (n for n in range(length) if tokens[here + n : here + n + 1] != [tokens[earlier + n]]), length
        )
        # What matched is not compared again, which keeps a long text linear.
        resume = here + same
        if same == length and _is_varied(tokens[earlier:here], least):
            yield here, here + length - 1

"""Where a speaker's speech is: by the word times, and by the channels of the audio."""

from conventions.api import Tier, Track, Utterance

_CLEARLY_BETTER = 0.3


def spoken_period(utterance: Utterance) -> tuple[int, int] | None:
    """From the start of the first token that is not a silence to the end of the last, if they have times."""
    words = utterance.tier.words
    rows = [row for row in utterance.word_rows() or () if row is not None]
    return (words.starts[rows[0]], words.ends[rows[-1]]) if words and rows else None


def swap_hint(tier: Tier, audio: Track) -> str:
    """The end of a message, if another channel fits the whole tier clearly better."""
    for other in audio.other_channels:
        if other.agreement(tier) > max(0.0, audio.agreement(tier)) + _CLEARLY_BETTER:
            same_file = other.channel.path == audio.channel.path
            place = f"channel {other.channel.index + 1}" if same_file else other.channel.path.name
            return f"; the channels look swapped: this speaker fits {place}"
    return ""

"""The hint that a transcript is being held against the wrong channel."""

from conventions.api import Tier, Track

_CLEARLY_BETTER = 0.3


def swap_hint(tier: Tier, audio: Track) -> str:
    """The end of a message, if another channel fits the whole tier clearly better."""
    for other in audio.other_channels:
        if other.agreement(tier) > max(0.0, audio.agreement(tier)) + _CLEARLY_BETTER:
            same_file = other.channel.path == audio.channel.path
            place = f"channel {other.channel.index + 1}" if same_file else other.channel.path.name
            return f"; the channels look swapped: this speaker fits {place}"
    return ""

"""What the rules about lengths and boundaries share."""

from collections.abc import Iterator

from conventions.api import Flag, Tier, microseconds, show_time


def length_flag(tier: Tier, index: int, limit_seconds: float, advice: str = "") -> Flag:
    """The flag for an utterance whose length is on the wrong side of a limit."""
    duration, limit = tier.durations[index], microseconds(limit_seconds)
    noun = "a silence" if tier.silent[index] else "an utterance"
    side = "over" if duration > limit else "under"
    message = f"{noun} of {show_time(duration, limit)} is {side} {limit_seconds:g} s"
    return Flag(message, advice=advice, utterance=tier[index], field="times")


def seams(tier: Tier) -> Iterator[tuple[int, int]]:
    """Pairs: the utterance that has ended last so far, and the next if it starts at another time."""
    starts, ends = tier.starts, tier.ends
    if len(starts) < 2 or (starts[1:] == ends[:-1] and min(tier.durations) >= 0):
        return
    # A reversed utterance has a rule of its own, and would make its neighbours look wrong too.
    order = sorted(
        (index for index in range(len(tier)) if ends[index] >= starts[index]), key=starts.__getitem__
    )
    excused = {starts[index] for index in range(len(tier)) if ends[index] < starts[index]}
    latest = order[0] if order else 0
    for index in order[1:]:
        if starts[index] != ends[latest] and ends[latest] not in excused:
            yield latest, index
        if ends[index] >= ends[latest]:
            latest = index

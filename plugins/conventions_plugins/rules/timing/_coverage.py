"""Where a tier's utterances fail to meet."""

from collections.abc import Iterator

from conventions.api import Tier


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

from itertools import compress, count
from operator import ge, gt

from conventions.api import Flag, Flags, Tier, TierRule, show_time


class ReversedTimes(TierRule):
    """Finds an utterance that ends at or before its start.

    No audio can be cut for it.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 6.00 5.50 hello

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 5.50 6.00 hello
    """

    needs = "times"

    def applies_to(self, tier: Tier) -> bool:
        return tier.timed

    def check(self, tier: Tier) -> Flags:
        # Recognisers give a very short word no length at all.
        is_reversed = ge if tier.has_timed_utterances else gt
        for index in compress(count(), map(is_reversed, tier.starts, tier.ends)):
            start, end = tier.starts[index], tier.ends[index]
            message = f"ends at {show_time(end, start)}, not after its start at {show_time(start, end)}"
            yield Flag(message, utterance=tier[index], field="times")

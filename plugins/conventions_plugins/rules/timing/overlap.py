from conventions.api import Flag, Flags, Tier, TimingRule, microseconds, option, show_time
from conventions_plugins.rules.timing._times import seams


class Overlap(TimingRule):
    """Finds two utterances of one speaker that share some time.

    The audio that they share would be trained on, or scored, twice.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.00 hello
        sw1001A-ms98-a-0002 1.50 3.00 how are you

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 1.50 hello
        sw1001A-ms98-a-0002 1.50 3.00 how are you
    """

    tolerance_seconds = option(0.0, "An overlap this long or shorter passes.")

    def check(self, tier: Tier) -> Flags:
        for earlier, later in seams(tier):
            shared = min(tier.ends[earlier], tier.ends[later]) - tier.starts[later]
            if shared > microseconds(self.tolerance_seconds):
                message = f"{tier[later].label} overlaps {tier[earlier].label} by {show_time(shared)}"
                yield Flag(message, utterance=tier[later], field="start", facts=(show_time(shared),))

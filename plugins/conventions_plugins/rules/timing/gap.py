from conventions.api import Flag, Flags, Tier, TimingRule, microseconds, option, show_time
from conventions_plugins.rules.timing._times import seams


class Gap(TimingRule):
    """Finds time that no utterance covers, in a format that accounts for all time.

    Each utterance starts where the last one ends, and silence is an utterance too.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.00 hello
        sw1001A-ms98-a-0002 2.50 4.00 how are you

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.25 hello
        sw1001A-ms98-a-0002 2.25 4.00 how are you
    """

    needs = "a format whose utterances account for all time"
    tolerance_seconds = option(0.0, "A gap this long or shorter passes.")

    def applies_to(self, tier: Tier) -> bool:
        return tier.covers_all_time and super().applies_to(tier)

    def check(self, tier: Tier) -> Flags:
        for earlier, later in seams(tier):
            gap = tier.starts[later] - tier.ends[earlier]
            if gap > microseconds(self.tolerance_seconds):
                length = show_time(gap)
                message = f"starts {length} after {tier[earlier].label} ends"
                advice = "move one boundary to meet the other, or add a silence between them"
                yield Flag(message, advice=advice, utterance=tier[later], field="start", facts=(length,))

from conventions.api import Flags, Tier, TimingRule, microseconds, option
from conventions_plugins.rules.timing._times import length_flag


class ShortUtterance(TimingRule):
    """Finds an utterance, other than a silence, that is very short.

    It may be a phrase cut in pieces. The rule is off by default, since replies such as `yeah` put a third
    of Switchboard's utterances under the limit.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 0.60 and then

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 2.60 and then we went home
    """

    severity = "warning"
    min_seconds = option(2.0, "The shortest utterance that passes.")

    def check(self, tier: Tier) -> Flags:
        least = microseconds(self.min_seconds)
        for index, duration in enumerate(tier.durations):
            if 0 < duration < least and not tier.silent[index]:
                yield length_flag(tier, index, self.min_seconds)

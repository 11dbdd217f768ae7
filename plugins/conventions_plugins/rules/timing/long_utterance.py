from conventions.api import Flags, Limits, Tier, TimingRule, microseconds, option
from conventions_plugins.rules.timing._times import length_flag


class LongUtterance(TimingRule):
    """Finds an utterance, other than a silence, that is too long.

    Long utterances align badly and are slow to train on.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 70.00 [noise]

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 15.00 [noise]
        sw1001A-ms98-a-0002 15.00 70.00 [silence]
    """

    max_seconds = option(15.0, "The longest utterance that passes.")

    def constrain(self, limits: Limits) -> Limits:
        return limits._replace(max_utterance=microseconds(self.max_seconds))

    def check(self, tier: Tier) -> Flags:
        most = microseconds(self.max_seconds)
        for index, duration in enumerate(tier.durations):
            if duration > most and not tier.silent[index]:
                yield length_flag(tier, index, self.max_seconds, "split it at a pause")

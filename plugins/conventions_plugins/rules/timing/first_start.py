from conventions.api import Flag, Flags, Tier, TimingRule, show_time


class FirstStart(TimingRule):
    """Finds a transcript that does not start at 0, in a format that accounts for all time.

    Each sample of the audio belongs to exactly one utterance.

    Bad, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 1.20 3.00 hello

    Good, in sw1001A-ms98-a-trans.text:
        sw1001A-ms98-a-0001 0.00 1.20 [silence]
        sw1001A-ms98-a-0002 1.20 3.00 hello
    """

    def check(self, tier: Tier) -> Flags:
        start = min(tier.starts)
        if start < 0 or (start and tier.covers_all_time):
            message = f"the first utterance starts at {show_time(start)}, not at 0"
            yield Flag(message, utterance=tier[tier.starts.index(start)], field="start")

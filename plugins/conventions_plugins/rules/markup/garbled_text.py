from collections.abc import Iterator

from conventions.api import Flag, Tier, TierRule, garbled_in


class GarbledText(TierRule):
    """Finds UTF-8 text that was read in another encoding, such as cp1252.

    Each accented letter has become two or three other characters. Some of those look like stray marks and
    spaces, and removing them would lose the letter for good. So nothing in such a file is fixed, and
    `normalize` refuses it. If a word is right as it stands, add it to `words` in the configuration.

    Bad:
        we met at the cafÃ©
        itâ€™s late

    Good:
        we met at the café
        SÃO PAULO
    """

    name = "garbled-text"
    blocks_fixes = True
    can_pool = True

    def check(self, tier: Tier) -> Iterator[Flag]:
        for index, garbled in garbled_in(tier, self.lexicon.vouches_for):
            yield Flag(garbled.problem, utterance=tier[index], characters=garbled.characters)

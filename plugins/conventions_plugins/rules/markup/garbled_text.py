from conventions.api import Document, DocumentRule, Flag, Flags
from conventions.model.garbled import garbled_in


class GarbledText(DocumentRule):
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

    blocks_fixes = True

    def check_document(self, document: Document) -> Flags:
        for tier in () if document.all_text.isascii() else document.tiers:
            for index, garbled in garbled_in(tier, self.lexicon.vouches_for):
                yield Flag(garbled.problem, utterance=tier[index], characters=garbled.characters)

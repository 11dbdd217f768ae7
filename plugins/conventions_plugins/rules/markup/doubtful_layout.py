from conventions.api import Document, DocumentRule, Flag, Flags


class DoubtfulLayout(DocumentRule):
    """Finds a place where the file may not be laid out as it was read.

    A stray quote in a CSV file swallows the rows below it, and their ids become words. Until it is settled,
    the file is not fixed, normalized, converted or scored.

    Bad, in rows.csv:
        id,text
        u1,"it was fine
        u2,he is six feet two"

    Good, in rows.csv:
        id,text
        u1,it was fine
        u2,he is six feet two
    """

    blocks_fixes = True

    def check_document(self, document: Document) -> Flags:
        for utterance, characters, cause in document.doubts:
            yield Flag(cause, utterance=utterance, characters=characters)

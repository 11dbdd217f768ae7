from conventions.api import Document, DocumentRule, Flag, Flags, Utterance, option, safe, unsafe, word_list
from conventions.support.terminal import counted

# Looking further back would make a file on one line take quadratic time.
_LONGEST_INDENT = 80


class TurnLabel(DocumentRule):
    """Finds a label that is not `A:` or `B:` at the margin, after a blank line and before two spaces.

    Programs that read the transcripts find the turns by this layout. Formats with no labels are not judged.

    Bad, in call.txt:
        A: Do you garden?
        B:  A little. A:  So do I.

    Good, in call.txt:
        A:  Do you garden?

        B:  A little.
    """

    needs = "turns that start with a speaker's label"
    example_convention = "ldc"
    speakers = word_list("The speakers' names. An empty list allows any.", "A", "B")
    numbered = option(False, "Whether a label has the turn's number, as in `A.1:`.")
    spaces = option(2, "The number of spaces after the colon.")
    blank_line = option(True, "Whether a blank line goes before each label but the first.")

    def can_judge(self, document: Document) -> bool:
        return any("turn labels" in tier.extras for tier in document.tiers)

    def check_document(self, document: Document) -> Flags:
        for number, utterance in enumerate(document):
            has_label = "turn labels" in utterance.tier.extras
            if has_label and (flag := self._fault(utterance, is_first=number == 0)):
                yield flag._replace(utterance=utterance, field="id")

    def _fault(self, utterance: Utterance, is_first: bool) -> Flag | None:
        source, place, extras = utterance.tier.source, utterance.place, utterance.tier.extras
        typed = source.text[place.record[0] : place.text[0]]
        label = str(extras["turn labels"][utterance.index]).rstrip(" \t:")
        speaker, dot, number = label.rpartition(".")
        if not number.isdigit():
            speaker, dot, number = label, "", ""
        if self.speakers and speaker not in self.speakers:
            fix = safe(typed.replace(speaker, speaker.upper())) if speaker.upper() in self.speakers else None
            return Flag(f"`{speaker}` is not one of the speakers: {', '.join(self.speakers)}", fix)
        if self.numbered != bool(number):
            shape = f"{speaker}.1:" if self.numbered else f"{speaker}:"
            return Flag(f"labels have {'a' if self.numbered else 'no'} turn number, as in `{shape}`")
        line, column = source.position(place.record[0])
        before = source.lines[line - 1][max(0, column - 1 - _LONGEST_INDENT) : column - 1]
        if before.strip():
            fix = unsafe(source.line_end * (1 + self.blank_line) + typed)
            return Flag("a turn starts on a line of its own", fix)
        if before:
            return Flag("a label starts at the left margin")
        trim = extras["trim points"][utterance.index]
        right = f"{trim}{speaker}{dot}{number}:{' ' * self.spaces}"
        if typed != right and utterance.text:
            return Flag(f"the label is `{right.strip()}` and {counted(self.spaces, 'space')}", safe(right))
        if self.blank_line and not is_first and source.lines[line - 2].strip():
            return Flag("a blank line goes before each turn", safe(source.line_end + typed))
        return None

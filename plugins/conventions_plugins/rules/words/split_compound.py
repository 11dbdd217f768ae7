from conventions.api import Flag, PhraseRule, Utterance, microseconds, option, unsafe, word_list


class SplitCompound(PhraseRule):
    """Finds a compound typed as two words.

    A compound that the dictionary has is one word, unless the speaker pauses inside it. Where there are
    word times, they show the pause.

    Bad:
        ask some one else
        every thing is fine
        every one else left

    Good:
        ask someone else
        every one of them
    """

    severity = "warning"
    compounds = word_list(
        "Each compound, with a space where it gets split, and then any words that must follow."
    )
    not_before = word_list("Words before which the two are rightly apart.")
    pause_seconds = option(0.05, "A silence this long between the two words excuses them.")

    def phrases(self) -> tuple[str, ...]:
        return self.compounds

    def check(self, utterance: Utterance, position: int, phrase: str) -> Flag | None:
        first, second = utterance.tier.forms.of(utterance.tokens[position : position + 2])
        following = utterance.form(position + 2)
        if (following and following.intended in self.not_before) or not second.intended.islower():
            return None
        if _pause_after(utterance, position) >= microseconds(self.pause_seconds):
            return None
        compound = first.intended + second.intended
        same_markup = first.text == first.intended or first.laughed == second.laughed is True
        fix = unsafe(second.respelled(compound) if same_markup else None)
        return Flag(f"`{compound}` is one word", fix, tokens=(position, position + 1))


def _pause_after(utterance: Utterance, position: int) -> int:
    """-1 if there are no word times to tell."""
    words, rows = utterance.tier.words, utterance.word_rows()
    one, other = rows[position : position + 2] if rows else (None, None)
    return -1 if words is None or one is None or other is None else words.starts[other] - words.ends[one]

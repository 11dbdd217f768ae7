from conventions.api import Flag, Form, FormRule, Rule, option, safe, unsafe


class Punctuation(FormRule):
    """Finds punctuation.

    Nobody says it, and transcribers never agree on it. A word keeps its own apostrophes and hyphens.

    Bad:
        fine,thanks
        really?

    Good:
        fine thanks
        the kids' part-time jobs at AT&T
    """

    name = "punctuation"
    allowed = option("", "Marks that this rule leaves alone.")

    def check(self, form: Form) -> Flag | None:
        if not form.punctuation or not (marks := form.punctuation.strip(self.allowed)):
            return None
        # Other conventions give these a meaning, such as doubt, which removing them would lose.
        mend = safe if set(marks).isdisjoint("()*|^~\\") and marks == form.punctuation else unsafe
        return Flag(f"transcripts have no punctuation, such as `{marks}`", mend(form.bare))

    def yields_to(self, other: Rule) -> bool:
        return other.name in ("abbreviation", "letter-sequence")

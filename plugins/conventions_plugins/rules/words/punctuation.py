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
        mend = safe if marks == form.punctuation and not _may_mean_something(form) else unsafe
        return Flag(f"transcripts have no punctuation, such as `{marks}`", mend(form.bare))

    def yields_to(self, other: Rule) -> bool:
        return other.name in ("abbreviation", "letter-sequence")


def _may_mean_something(form: Form) -> bool:
    """Whether removing the marks could lose doubt `(no)`, a fragment `th--` or a word `w/`, `Ph.D.`."""
    meaningful = set("()*|^~\\/`")
    if form.bare:
        meaningful.update("-–—")
    return not meaningful.isdisjoint(form.punctuation) or bool(form.parts and "." in form.text.strip("."))

from conventions.api import Flag, Form, FormRule, Kind, safe, unsafe


class MalformedMarkup(FormRule):
    """Finds markup that the convention's grammar does not allow.

    Tools that strip markup will keep half of such a token or swallow its neighbours. A near miss, whose
    meaning is clear, still normalizes. Anything else stops `normalize`, which never guesses.

    Bad:
        so we w[ent- home
        it was [laughter-so funny]
        the [toof/two]- of us

    Good:
        so we w[ent]- went home
        it was [laughter-so] [laughter-funny]
        the [toof-/two] of us
    """

    def check(self, form: Form) -> Flag | None:
        if not form.problem:
            return None
        return Flag(form.problem, (unsafe if form.kind is Kind.MALFORMED else safe)(form.repair or None))

from conventions.api import Flag, Form, FormRule, word_list


class BareFragment(FormRule):
    """Finds a partial word that does not say which word was meant.

    The unspoken part goes in brackets, so that the fragment's pronunciation can be looked up. If the
    context does not tell the word, the sound is `[vocalized-noise]`.

    Bad:
        th- that was it
        was -at it

    Good:
        th[at]- that was it
        i- i know
    """

    allowed = word_list("Fragments that need no completion.", "i-")

    def check(self, form: Form) -> Flag | None:
        if form.intended or not form.partial:
            return None
        before, after = "-" * form.cut_start, "-" * form.cut_end
        fragment = f"{before}{form.spoken}{after}"
        if fragment.lower() in self.allowed:
            return None
        shape = f"{before and '-[…]'}{form.spoken}{after and '[…]-'}"
        advice = f"complete it as `{shape}`, or write [vocalized-noise] if you cannot tell the word"
        return Flag(f"`{fragment}` does not say which word was meant", advice=advice)

from conventions.api import Flag, Form, FormRule, safe, word_list


class HyphenatedNumber(FormRule):
    """Finds a number written with hyphens.

    Each hyphenated number would be one more word for the dictionary.

    Bad:
        she is twenty-eight

    Good:
        she is twenty eight
        a one-way street
    """

    name = "hyphenated-number"
    tens = word_list("The words that can come before the hyphen.")
    units = word_list("The words that can come after it.")

    def check(self, form: Form) -> Flag | None:
        if "-" not in form.intended:
            return None
        *first, last = form.intended.lower().split("-")
        scaled = last in ("hundred", "thousand", "million") and first[-1] in self.units + self.tens
        if (first[-1] in self.tens and last in self.units) or scaled:
            spaced = form.intended.replace("-", " ")
            return Flag(f"numbers have no hyphens: `{spaced}`", safe(form.respelled(spaced)))
        return None

from conventions.api import Flag, Form, FormRule, unsafe, word_list


class UnknownVariant(FormRule):
    """Finds a pronunciation variant that the convention does not list.

    A variant needs an entry of its own in the dictionary, so only a few frequent reductions have one.

    Bad:
        i was going_1 there
        tell them_2

    Good:
        tell them_1 about_1 it
        becau[se_1]- because them_1's fine
    """

    variants = word_list("The variants that are allowed, such as `them_1`.")

    def offers(self) -> tuple[str, ...]:
        return self.variants

    def check(self, form: Form) -> Flag | None:
        if not form.variant:
            return None
        word = (form.intended or form.spoken).lower()
        if any(f"{stem}_{form.variant}" in self.variants for stem in (word, word.partition("'")[0])):
            return None
        plain = unsafe(form.text.replace(f"_{form.variant}", ""))
        advice = f"the variants are {', '.join(self.variants)}"
        return Flag(f"`{word}` has no variant {form.variant}", plain, advice)

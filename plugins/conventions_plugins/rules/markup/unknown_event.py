from conventions.api import Flag, Form, FormRule, safe, unsafe, word_list, word_map


class UnknownEvent(FormRule):
    """Finds a tag that the convention does not list.

    A recogniser needs a model for each tag, so the guidelines allow only a few. Pick the closest.

    Bad:
        well [cough] i think so
        [laugh] that is true
        [NOISE] hello

    Good:
        well [vocalized-noise] i think so
        [laughter] that is true
    """

    name = "unknown-event"
    tags = word_list("The tags that are allowed, as typed.")
    closest = word_map("For the name in a tag that is not allowed, the tag to suggest.")

    def check(self, form: Form) -> Flag | None:
        if not form.name or (tag := form.bare or form.text) in self.tags:
            return None
        message = f"`{tag}` is not one of this convention's tags"
        if same := [known for known in self.tags if known.lower() == tag.lower()]:
            return Flag(message, safe(form.text.replace(tag, same[0])))
        closest = self.closest.get(form.name.lower()) or self._spelt_like(tag)
        advice = f"the tags are {', '.join(self.tags)}" if len(self.tags) <= 10 else ""
        return Flag(message, unsafe(closest and form.text.replace(tag, closest)), advice)

    def _spelt_like(self, tag: str) -> str | None:
        from difflib import get_close_matches

        return next(iter(get_close_matches(tag.lower(), self.tags, n=1, cutoff=0.75)), None)

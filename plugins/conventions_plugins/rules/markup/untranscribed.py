from conventions.api import Flag, Form, FormRule, Kind
from conventions_plugins.defaults import DEFAULTS


class Untranscribed(FormRule):
    """Finds the placeholder that `conventions segment` leaves where there is speech.

    It must give way to the words before the transcript is released or normalized. `NEEDS_REVIEW` marks
    speech that `segment` could not cut.

    Bad:
        [untranscribed]

    Good:
        so we went home
    """

    def check(self, form: Form) -> Flag | None:
        if form.kind is not Kind.UNTRANSCRIBED:
            return None
        if form.text == DEFAULTS["uncut mark"]:
            advice = "listen, cut it, and remove the mark"
            return Flag("`segment` found no pause at which to cut this", advice=advice)
        return Flag("this speech has not been transcribed", advice="listen, and type the words in its place")

from conventions.api import Flag, Form, FormRule
from conventions.model.forms import NEEDS_REVIEW, is_untranscribed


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
        if not is_untranscribed(form):
            return None
        if form.text == NEEDS_REVIEW:
            return Flag(
                "`segment` found no pause at which to cut this", advice="listen, cut it, and remove the mark"
            )
        return Flag("this speech has not been transcribed", advice="listen, and type the words in its place")

from conventions.api import Flag, Form, FormRule, option, unsafe
from conventions.markup.lexicon import english


class MispronunciationIsWord(FormRule):
    """Finds a real word marked as a mispronunciation.

    The markup is for sounds that are no word. Someone who says a wrong word is transcribed verbatim.

    Bad:
        it was a [shirt/short] trip

    Good:
        it was a shirt short trip
        that [splace/space] shuttle
    """

    severity = "warning"
    min_letters = option(3, "Shorter words are not judged, since most short syllables are listed somewhere.")

    def check(self, form: Form) -> Flag | None:
        if not form.mispronounced or form.partial or len(said := form.spoken) < self.min_letters:
            return None
        if said.islower() and said in self.lexicon.spellings(said) and said in english():
            fix = unsafe(form.text.replace(f"[{said}/{form.intended}]", said))
            message = f"`{said}` is a word, so it needs no mispronunciation markup"
            return Flag(message, fix if fix and fix.text != form.text else None)
        return None

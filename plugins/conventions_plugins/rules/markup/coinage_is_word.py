from conventions.api import Flag, Form, FormRule, unsafe
from conventions.markup.lexicon import english


class CoinageIsWord(FormRule):
    """Finds a word of the lexicon marked as a coinage.

    Braces are for words that the speaker made up.

    Bad:
        we do {recycling} here

    Good:
        we do recycling here
        how is it {moneywise}
    """

    severity = "warning"

    def check(self, form: Form) -> Flag | None:
        if not form.coined or (word := form.intended) not in self.lexicon.spellings(word):
            return None
        # A coinage that caught on within the corpus is in its lexicon too.
        if self.lexicon.files and word not in english():
            return None
        plain = form.text.replace("{", "").replace("}", "")
        return Flag(f"`{word}` is in the lexicon, so it is no coinage", unsafe(plain))

from conventions_plugins.rules.words._respelling import Respelling


class PreferredSpelling(Respelling):
    """Finds a spelling that the guidelines replace with another.

    Two spellings of one word split its counts in a language model and score as an error. Severe
    reductions are typed as the words that were meant.

    Bad:
        that is alright
        it was [laughter-kinda] odd
        oh my god

    Good:
        that is all right
        it was [laughter-kind] [laughter-of] odd
        i'm gonna go
    """

    message = "`{wrong}` is written `{right}`"

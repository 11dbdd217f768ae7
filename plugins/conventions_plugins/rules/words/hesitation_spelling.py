from conventions_plugins.rules.words._respelling import Respelling


class HesitationSpelling(Respelling):
    """Finds a hesitation or a yes or no sound in a spelling that the guidelines do not use.

    These sounds are among the commonest words of conversation, and no dictionary settles their spelling.

    Bad:
        er i think so
        mhm that works

    Good:
        uh i think so
        um-hum that works
        she went to the ER
    """

    message = "the sound `{wrong}` is written `{right}`"

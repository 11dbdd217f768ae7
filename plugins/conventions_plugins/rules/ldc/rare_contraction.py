from conventions_plugins.rules.words._respelling import Respelling


class RareContraction(Respelling):
    """Finds an unusual contraction.

    Common contractions are allowed. The full form is always right, however the words were said.

    Bad:
        I think there'll be rain.
        Pick the ones that're ripe.

    Good:
        I think there will be rain.
        It's ripe, and they're not.
    """

    severity = "warning"
    example_convention = "ldc"
    message = "`{wrong}` is better written in full: `{right}`"

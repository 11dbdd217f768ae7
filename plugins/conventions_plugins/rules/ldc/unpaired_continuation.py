from conventions.api import Flags
from conventions_plugins.rules.ldc._turns import Turn, TurnRule


class UnpairedContinuation(TurnRule):
    """Finds a `--` that has no partner in the speaker's next or last turn.

    One `--` marks where a sentence breaks off, and another where it is picked up. A sentence that is never
    picked up ends in `...`.

    Bad, in call.txt:
        A:  We drove up on Friday and --

        B:  In that snow?

        A:  got there by dark.

    Good, in call.txt:
        A:  We drove up on Friday and --

        B:  In that snow?

        A:  -- got there by dark.
    """

    def check_turn(self, before: Turn | None, turn: Turn, after: Turn | None) -> Flags:
        tokens = turn.utterance.tokens
        if "--" in turn.before and not (before and "--" in before.after):
            position = next(at for at in range(turn.first + 1) if "--" in turn.form(at).punctuation)
            message = "`--` picks up a sentence, but the speaker's last turn does not end with `--`"
            yield turn.flag(position, message)
        if "--" in turn.after and not (after and "--" in after.before):
            position = next(at for at in range(turn.last, len(tokens)) if "--" in turn.form(at).punctuation)
            message = "`--` breaks off a sentence, but the speaker's next turn does not start with `--`"
            yield turn.flag(position, message, advice="mark where it is picked up, or end it with `...`")

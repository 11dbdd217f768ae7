from conventions.api import Flag, Utterance, UtteranceRule, hookimpl

DIGITS = {"oh", "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}


class DigitString(UtteranceRule):
    """Finds seven digits or more in one utterance, which may be a phone number to redact.

    Bad:
        call five five five oh one two three

    Good:
        we have two dogs and one cat
    """

    name = "digit-string"

    def check(self, utterance: Utterance) -> list[Flag]:
        digits = [position for position, form in enumerate(utterance.forms) if form.intended in DIGITS]
        return [Flag("this may be a phone number", tokens=(digits[0], digits[-1]))] if digits[6:] else []


@hookimpl
def conventions_rules() -> list[type[UtteranceRule]]:
    return [DigitString]

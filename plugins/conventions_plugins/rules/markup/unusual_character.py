from collections.abc import Iterator
from unicodedata import name

from conventions.api import (
    PLAIN_CHARACTERS,
    Flag,
    Replace,
    Tier,
    TierRule,
    is_invisible,
    option,
    safe,
    unsafe,
)

# Unicode gives control characters aliases, which `unicodedata.name` does not return.
_CONTROLS = {
    "\a": "BELL",
    "\b": "BACKSPACE",
    "\v": "VERTICAL TAB",
    "\f": "FORM FEED",
    "\x1a": "SUBSTITUTE",
    "\x1b": "ESCAPE",
    "\x7f": "DELETE",
    "\x85": "NEXT LINE",
}
_ORDINARY = b"\t\n" + bytes(range(0x20, 0x7F))
_LOST = "\ufffd"


class UnusualCharacter(TierRule):
    """Finds curly quotes, unusual spaces, and invisible or control characters.

    Word processors put them in. They look like the plain ones, or like nothing, but make a different
    word for every program that reads the transcript.

    Bad:
        we’re late

    Good:
        we're late
        a café
    """

    name = "unusual-character"
    can_pool = True
    allowed = option("", "Characters that this rule leaves alone.")

    def check(self, tier: Tier) -> Iterator[Flag]:
        if tier.all_text.isascii() and not tier.all_text.encode().translate(None, _ORDINARY):
            return
        unusual = set(filter(_is_unusual, set(tier.all_text).difference(self.allowed)))
        for utterance in tier if unusual else ():
            for offset, character in enumerate(utterance.text):
                if character in unusual:
                    called = name(character, _CONTROLS.get(character, "control character"))
                    message = f"unusual character U+{ord(character):04X} {called}"
                    yield Flag(
                        message, _plain(character), utterance=utterance, characters=(offset, offset + 1)
                    )


def _is_unusual(character: str) -> bool:
    odd = (
        character in PLAIN_CHARACTERS or character == _LOST or character.isspace() or is_invisible(character)
    )
    return odd and character not in " \t\r\n"


def _plain(character: str) -> Replace | None:
    if character == _LOST:
        return None
    if "\x80" <= character <= "\x9f":
        # Usually a Windows quote or dash that was read in the wrong encoding.
        return unsafe(" " if character.isspace() else "")
    return safe(" " if character.isspace() else PLAIN_CHARACTERS.get(character, ""))

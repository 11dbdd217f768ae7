from conventions.api import Flag, Flags, Form, Kind, Utterance
from conventions_plugins.rules.ldc._turns import ConversationRule, forms_among


class UnopenedSound(ConversationRule):
    """Finds the end of a sound that never began.

    A sound that lasts starts with its tag and ends with the same tag and a `/`, in either speaker's turn.
    A tag with no end is a short sound, and is right.

    Bad:
        It is loud in here [/music] today.
        It is [barking] loud in here [/music] today.

    Good:
        It is [music] loud in here [/music] today. [cough]
    """

    def wakes(self, form: Form) -> list[Form]:
        return [tag for tag in form.parts or [form] if tag.name]

    def check(self, turns: list[Utterance], marked: set[str]) -> Flags:
        begun: set[str] = set()
        for utterance in turns:
            for position, form in forms_among(marked, utterance):
                for tag in self.wakes(form):
                    name = tag.name.replace("-", "_")
                    if tag.kind is not Kind.CLOSE:
                        begun.add(name)
                    elif name in begun:
                        begun.remove(name)
                    else:
                        message = f"`{tag.bare or tag.text}` ends a sound that has not begun"
                        yield Flag(message, utterance=utterance, tokens=(position, position))

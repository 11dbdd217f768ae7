"""The original Switchboard guidelines' text, as ISIP's guidelines would have it."""

from conventions.api import Document, Form, Kind, Translation, Translator, Utterance
from conventions.extension.convention import Convention
from conventions.model.findings import Replace
from conventions.model.markup import fold
from conventions_plugins.rules.ldc._turns import marks_of
from conventions_plugins.rules.words.hesitation_spelling import HesitationSpelling
from conventions_plugins.rules.words.hyphenated_number import HyphenatedNumber
from conventions_plugins.rules.words.preferred_spelling import PreferredSpelling
from conventions_plugins.translators._capitals import Capitals
from conventions_plugins.translators._draft import Draft, Piece

_NOISE, _VOCAL_NOISE = "[noise]", "[vocalized-noise]"
# The speaker's own. Other voices, such as a child's, are noise to ISIP.
_VOCAL_SOUNDS = (
    *("breathing", "cough", "exhaling", "gasp", "groan", "inhaling", "lipsmack", "sigh", "smack", "sneezing"),
    *("sniffing", "snorting", "swallowing", "throat_clearing", "ugh", "wheezing", "whistling", "yawning"),
)
_SPELLING_RULES = HesitationSpelling, PreferredSpelling, HyphenatedNumber
_MARK_KINDS = {"#": "overlap marks", "@": "trim points", "@@": "trim points", "--": "continuation marks"}


class LdcToIsip(Translator):
    name = "ldc-to-isip"

    def __init__(self, source: Convention, target: Convention, document: Document) -> None:
        super().__init__(source, target, document)
        self._capitals = Capitals(source, target, (Draft(each, source) for each in document))
        self._sounds = {name.lower() for name in source.word_list("unknown-event", "names")}
        self._tags = target.word_list("unknown-event", "tags")
        self._closest = target.word_map("unknown-event", "closest")
        self._spelling_rules = [rule.of(target) for rule in _SPELLING_RULES]

    def translate(self, utterance: Utterance) -> Translation:
        draft = Draft(utterance, self.source)
        for position, token in enumerate(utterance.forms):
            _drop_marks(draft, position, token)
        for piece in draft.pieces:
            if piece.form.kind is not Kind.WORD:
                piece.text = self._tag(draft, piece)
        self._capitals.rewrite(draft)
        for index, piece in enumerate(draft.pieces):
            if piece.form.kind is Kind.WORD and piece.text:
                _query_word(draft, piece, draft.at(index + 1))
                piece.text = self._respelled(piece.text)
        text = " ".join(piece.text for piece in draft.pieces if piece.text)
        if utterance.tokens and not text:
            draft.query("empty utterances", 0, "nothing is left of this utterance", len(utterance.tokens) - 1)
        origins = [draft.spans[piece.position] for piece in draft.pieces for _ in piece.text.split()]
        return Translation(text, sorted(draft.losses, key=lambda loss: loss.characters), origins)

    def _tag(self, draft: Draft, piece: Piece) -> str:
        typed = " ".join(fold(piece.form.bare or piece.form.text).split())
        match piece.form.kind:
            case Kind.EVENT:
                return self._sound(draft, piece, typed)
            case Kind.COMMENT:
                draft.drop("comments", piece.position, f"the comment `{typed}` is left out")
            case Kind.CLOSE:
                draft.drop("ends of sounds", piece.position, f"`{typed}` is left out")
            case Kind.UNINTELLIGIBLE:
                message = f"ISIP has no mark for unintelligible speech; written `{_VOCAL_NOISE}`"
                draft.query("unintelligible stretches", piece.position, message)
                return _VOCAL_NOISE
            case _:
                problem = piece.form.problem or f"`{typed}` is a placeholder"
                draft.query("untranslated tokens", piece.position, f"{problem}; kept as typed")
                return typed
        return ""

    def _sound(self, draft: Draft, piece: Piece, typed: str) -> str:
        name = piece.form.name
        if f"[{name}]" in self._tags and name != "silence":
            return f"[{name}]"
        tag = _VOCAL_NOISE if name in _VOCAL_SOUNDS else self._closest.get(name, _NOISE)
        if name in self._sounds:
            draft.drop("names of sounds", piece.position, f"`{typed}` is written `{tag}`")
        else:
            tag = _NOISE if tag == "[silence]" else tag
            draft.query("unknown sounds", piece.position, f"`{typed}` is no known sound; written `{tag}`")
        return tag

    def _respelled(self, word: str) -> str:
        """With the target's safe fixes, such as `twenty eight` and `all right`."""
        # By now, only a name or a title has a capital.
        for rule in self._spelling_rules if word.islower() else self._spelling_rules[-1:]:
            flag = rule.check(self.target.forms[word]) if " " not in word else None
            if flag and isinstance(flag.fix, Replace) and flag.fix.safety == "safe":
                return flag.fix.text
        return word


def _drop_marks(draft: Draft, position: int, token: Form) -> None:
    for mark in marks_of(token) if token.punctuation else ():
        if mark == "((":
            draft.query("doubtful words", position, f"`{token.bare}` is in doubt, which ISIP does not mark")
        elif mark != "))":
            draft.drop(_MARK_KINDS.get(mark, "punctuation marks"), position, f"`{mark}` is left out")


def _query_word(draft: Draft, piece: Piece, following: Piece | None) -> None:
    form = piece.form
    if form.partial:
        # ISIP's `i-` is the pronoun begun again, and needs no completion.
        if not (piece.text == "i-" and following and following.form.spoken.partition("'")[0] == "I"):
            message = f"`{piece.text}` has no known completion; ISIP wants the rest in brackets"
            draft.query("partial words", piece.position, message)
    elif "3" in form.text and "3" not in form.spoken:
        draft.query("accents", piece.position, f"a `3` does not say which accent; written `{piece.text}`")

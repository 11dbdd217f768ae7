"""From the LDC's capitals, which also mark sentences, titles and letters, to ISIP's, which mark names."""

from collections.abc import Callable, Iterable

from conventions.api import Kind
from conventions.extension.convention import Convention
from conventions.markup.lexicon import english
from conventions_plugins.rules.ldc.spelled_letters import SpelledLetters
from conventions_plugins.translators._draft import Draft, Piece

# A longer run with no vowel is more likely a spelling than a name.
_LONGEST_SURE_SEQUENCE = 4


class Capitals:
    def __init__(self, source: Convention, target: Convention, drafts: Iterable[Draft]) -> None:
        self._lexicon, self._letters = target.lexicon, SpelledLetters.of(source)
        self._symbols = target.word_map("letter-sequence", "symbols")
        self._roads = target.word_list("capital-i", "not-before")
        self._common = {*target.word_list("capitalization", "common-words"), *target.definition.words}
        self._names = set(target.word_list("capitalization", "names"))
        self._minor = target.word_list("capitalization", "minor-words")
        self._seen = {_stem(piece.word) for draft in drafts for piece in draft.pieces if not piece.opens}
        """How the document writes its words where no sentence starts."""

    def rewrite(self, draft: Draft) -> None:
        index = 0
        while index < len(draft.pieces):
            piece = draft.pieces[index]
            has_capital = piece.form.kind is Kind.WORD and piece.text[:1].isupper()
            # Each returns how many pieces it took.
            steps = (self._symbol, self._title, self._sequence, self._word) if has_capital else ()
            index += next(filter(None, (step(draft, index) for step in steps)), 1)

    def _symbol(self, draft: Draft, index: int) -> int:
        for spoken, written in self._symbols.items():
            run = draft.pieces[index : index + spoken.count(" ") + 1]
            ending = run[-1].ending
            if " ".join(piece.word for piece in run) == spoken + ending and not any(p.marks for p in run[1:]):
                return _replace(run, written + ending)
        return 0

    def _title(self, draft: Draft, index: int) -> int:
        piece, following = draft.pieces[index], draft.at(index + 1)
        # `I` and `A` before a word in capitals belong to the title, unless `A` starts the sentence.
        joins = piece.word == "I" or (piece.word == "A" and not piece.opens)
        opens_title = joins and following and not following.marks and _in_capitals(following)
        if not (opens_title or _in_capitals(piece)):
            return 0
        run = _run(draft, index, lambda each: _in_capitals(each) or each.word in ("A", "I"))
        while not _in_capitals(run[-1]):
            run.pop()
        typed = " ".join(each.word for each in run)
        if len(run) == 1 and (self._letters.is_sequence(typed) or typed in self._lexicon.spellings(typed)):
            return _replace(run, _joined(typed))
        for each in run:
            lower = each.word.lower()
            if each is not run[0] and each is not run[-1] and lower in (*self._minor, "a"):
                each.text = lower
            elif not self._letters.is_sequence(each.word) and (len(run) > 1 or english().covers(lower)):
                each.text = "-".join(map(str.capitalize, lower.split("-")))
        message = f"`{typed}` is a title or an acronym; written `{' '.join(each.text for each in run)}`"
        draft.query("titles", run[0].position, message, run[-1].position)
        return len(run)

    def _sequence(self, draft: Draft, index: int) -> int:
        is_stutter = [each.word for each in draft.pieces[index : index + 2]] == ["I", "I"]
        if is_stutter or not draft.pieces[index].is_letter:
            return 0
        run = _run(draft, index, lambda each: each.is_letter)
        letters, ending = "".join(each.word[0] for each in run), run[-1].ending
        if len(run) == 1:
            return 0
        if self._is_sequence(letters):
            return _replace(run, _joined(letters + ending))
        after = draft.at(index + len(run))
        may_end_in_pronoun = letters[-1] == "I" and not ending and after and not after.marks
        # The pronoun or the article may stand next to a sequence.
        if (letters[0] == "I" or (letters[0] == "A" and run[0].opens)) and self._is_sequence(letters[1:]):
            run, kept = run[:1], letters[0].lower()
        elif may_end_in_pronoun and self._is_sequence(letters[:-1]):
            run, kept = run[:-1], letters[:-1]
        else:
            kept = letters + ending if ending or len(letters) <= _LONGEST_SURE_SEQUENCE else " ".join(letters)
        message = f"`{' '.join(letters)}` may be one name or a spelling; written `{kept}`"
        draft.query("letter sequences", run[0].position, message, run[-1].position)
        return _replace(run, kept)

    def _is_sequence(self, letters: str) -> bool:
        listed = len(letters) > 1 and letters in self._lexicon.spellings(letters)
        return listed or (len(letters) <= _LONGEST_SURE_SEQUENCE and self._letters.is_sequence(letters))

    def _word(self, draft: Draft, index: int) -> int:
        piece, following = draft.pieces[index], draft.at(index + 1)
        word, lower = piece.text, piece.text[0].lower() + piece.text[1:]
        next_word = following.word if following and not following.marks else ""
        if word == "I" and next_word.partition("-")[0] in self._roads:
            message = f"`I {next_word}` is taken for a road, and keeps its capital"
            draft.query("capitals", piece.position, message)
        elif _stem(word) in ("I", "I-") or (piece.opens and (word == "A" or piece.form.partial)):
            piece.text = lower
        elif len(_stem(word)) > 1 and word[1:2].islower() and not piece.form.partial:
            before_name = next_word[:1].isupper() and _stem(next_word) != "I"
            piece.text = word if self._keeps_capital(draft, piece, before_name) else lower
        return 1

    def _keeps_capital(self, draft: Draft, piece: Piece, before_name: bool) -> bool:
        stem = _stem(piece.text)
        lower = stem.lower()
        if not piece.opens:
            return before_name or not piece.marks or lower not in self._common
        if self._common.issuperset(lower.split("-")) or lower in self._common or stem in self._names:
            return stem in self._names
        spellings = {stem, lower} & self._seen
        if not spellings and self._lexicon.records_case:
            spellings = {stem, lower}.intersection(self._lexicon.spellings(lower))
        if len(spellings) == 1 and (stem in spellings or not before_name):
            return stem in spellings
        keeps = before_name or not english().covers(lower)
        message = f"`{stem}` starts a sentence and may be a name; written `{stem if keeps else lower}`"
        draft.query("capitals", piece.position, message)
        return keeps


def _stem(word: str) -> str:
    """Without `'s` or `'ll`, but with the `n't` that changes the word."""
    return word if word.endswith("n't") else word.partition("'")[0]


def _in_capitals(piece: Piece) -> bool:
    return piece.word.isupper() and len(piece.word) > 1 and " " not in piece.word and not piece.ending


def _joined(letters: str) -> str:
    return "okay" if letters == "OK" else letters


def _run(draft: Draft, index: int, belongs: Callable[[Piece], bool]) -> list[Piece]:
    """The piece at `index` and those like it that follow, up to any punctuation or ending."""
    run = [draft.pieces[index]]
    while (piece := draft.at(index + len(run))) and belongs(piece) and not (piece.marks or run[-1].ending):
        run.append(piece)
    return run


def _replace(run: list[Piece], text: str) -> int:
    for piece in run:
        piece.text = ""
    run[0].text = text
    return len(run)

"""What a style makes of each token.

The result is in NIST's notation: `(OPTIONAL)`, `{ ONE / OTHER / @ }`, `FRAG-`, `%HESITATION`.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, islice, repeat

from conventions.extension.convention import Convention
from conventions.model.forms import Form, Kind
from conventions.model.garbled import garbled_in
from conventions.model.left_out import WORD, LeftOut, bracketed_words
from conventions.model.markup import fold
from conventions.model.tier import Tier, Utterance, WordTier
from conventions.normalizing.guessing import language_of, language_of_texts
from conventions.normalizing.language import UNSPACED, Language, is_unspaced, named_language
from conventions.normalizing.notation import UNCLOSED, unclosed_brace
from conventions.normalizing.speller import COMPARISONS, NOTHING
from conventions.normalizing.style import Style
from conventions.normalizing.units import HYPHEN, WRITTEN, Shorthand
from conventions.normalizing.whisper import whisper_words
from conventions.normalizing.word_writer import Around, WordWriter
from conventions.support.errors import location
from conventions.support.limits import TOKEN_CHARACTERS

_WORD = Kind.WORD
_CONTEXTS_REMEMBERED = 1 << 16
_LONGEST_UTTERANCE = 1000
_SPAN_MARKS = (Kind.OPEN, Kind.CLOSE)
# How a mark between two words may be said, as in `example.com/help`.
_SAID_BETWEEN = {"/": ("slash", "forward slash"), ".": ("dot",), "_": ("underscore",)}


class Normalizer(dict[str, str]):
    """Maps each token to its words, which may be none or several, working each out once.

    A token with no meaning maps to no words and is recorded in `refused`. With `readings`, which scoring
    uses, it maps to units: a numeral or abbreviation is one `Shorthand`, which holds all the ways to say it.
    With `digits` too, a numeral's usual reading is its digits, as scoring by characters needs. Text that is
    no `reference` is a recogniser's: it has no optional words, has alternations only with `choices`, and
    is never refused.
    """

    def __init__(
        self,
        style: Style,
        convention: Convention,
        reference: bool = True,
        readings: bool = False,
        digits: bool = False,
        language: Language | None = None,
        choices: bool = False,
    ) -> None:
        super().__init__()
        self.style, self.convention = style, convention
        self.language = language = language or named_language(
            convention.definition.language or style.language
        )
        self.refused: dict[str, str] = {}
        """Why each token that has no meaning has none."""
        self.misread: dict[str, str] = {}
        """The same for a recogniser's tokens, whose letters are taken for words."""
        self.dropping: dict[str, list[tuple[tuple[str, str], int]]] = {}
        """For each token so far that holds words which the style drops: what they are, and how many."""
        self._reference, self._readings, self._digits = reference, readings, digits
        self._choices = choices or reference
        cases: dict[str, Callable[[str], str]] = {"upper": language.upper, "lower": language.lower}
        self._case = str if convention.definition.keeps_case else cases.get(style.case, str)
        self._writer = WordWriter(style, convention, language, reference, readings, digits)
        self._speller = self._writer.speller
        self.context_dependent = self._writer.context_dependent
        self._spaced = _SpacedWords(self)
        self._between = lru_cache(_CONTEXTS_REMEMBERED)(self._read_between)
        self._by_language = {language: self}

    def in_language(self, language: Language) -> "Normalizer":
        """The like of this one, with the same record of what is refused or dropped."""
        if language not in self._by_language:
            other = Normalizer(
                self.style,
                self.convention,
                self._reference,
                self._readings,
                self._digits,
                language,
                self._choices,
            )
            other.refused, other.misread, other.dropping = self.refused, self.misread, self.dropping
            other._by_language = self._by_language
            self._by_language[language] = other
        return self._by_language[language]

    def for_texts(self, texts: Iterable[str], otherwise: Language | None = None) -> "Normalizer":
        """If nobody has named a language, the normalizer for the one that a file's texts plainly show."""
        if not self.language.is_guess or self.style.verbatim or self.style.toolchain:
            return self
        return self.in_language(language_of_texts(texts, otherwise or self.language))

    def __missing__(self, token: str) -> str:
        if self.style.verbatim:
            # Joining files with `cat` leaves their byte-order marks in the text.
            words = unicodedata.normalize("NFC", token).replace("\ufeff", "")
        elif len(token) > TOKEN_CHARACTERS and (self._readings or is_unspaced(token)):
            words = self._long_token(token)
        else:
            form = self._form(token)
            words = self._render(form, token)
            if (form.kind is not _WORD or not words) and (dropped := list(self._dropped(form))):
                self.dropping[token] = dropped
        self[token] = words = self._case(words)
        return words

    def _form(self, token: str) -> Form:
        """With its text folded, so that no reading turns on a character which nobody sees."""
        forms = self.convention.forms
        folded = fold(token, forms.markup.letters)
        return forms[token] if folded == token else forms[token]._replace(text=folded)

    def _long_token(self, token: str) -> str:
        """A script with no spaces is read in pieces. Any other such token is a loop, and one word."""
        pieces = re.findall(rf"(?s).{{0,{TOKEN_CHARACTERS // 2}}}{UNSPACED}|.+", token)
        words = (self[each] if len(each) <= TOKEN_CHARACTERS else re.sub(r"\W", "", each) for each in pieces)
        return (" " if self._readings else "").join(filter(None, words))

    def _dropped(self, form: Form) -> Iterator[tuple[tuple[str, str], int]]:
        if form.kind is _WORD and not self._render(form, form.text):
            yield (WORD, "fragments" if form.partial else f"`{form.intended.lower()}`"), 1
        elif (bracketed := bracketed_words(form)) and not self._render(form, form.text):
            yield bracketed
        for inner in form.inner:
            yield from self._dropped(inner)

    def count_dropped(self, uses: Iterable[tuple[str, int]], left_out: LeftOut) -> None:
        """Add the words that the style drops from tokens that occur so many times each."""
        for token, times in uses:
            for what, words in self.dropping.get(token, ()):
                left_out[what] += words * times

    def text(self, text: str) -> str:
        """The words of one utterance."""
        if self.style.toolchain:
            return whisper_words(text, self.language)
        return " ".join(filter(None, self.words(self.convention.forms.split(text))))

    def words(self, tokens: Sequence[str]) -> list[str]:
        """The words of each of these consecutive tokens."""
        words = list(map(self.__getitem__, tokens))
        if not self.context_dependent.isdisjoint(tokens):
            for index, amended in self.in_context(tokens):
                words[index] = amended
        return words

    def in_context(self, tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
        """The index and words of each token that is read with a neighbour. Look the tokens up first."""
        indexes = list(compress(count(), map(self.context_dependent.__contains__, tokens)))
        # A file may mix languages. A whole call's words were judged with the file.
        is_in_doubt = self.language.is_guess and len(tokens) < _LONGEST_UTTERANCE
        reader = self.in_language(language_of(tokens, self.language)) if is_in_doubt else self
        padded, done = ["", *tokens, ""], 0
        for index in indexes:
            if index < done:
                continue
            whole, done = reader._speller.grouped(tokens, index)
            # Fillers go by the file's language, since one utterance may show too little of it.
            own = self if whole in self.dropping else reader
            words = own._between(padded[index], whole, padded[done + 1])
            if done > index + 1:
                words = [words[0], *[""] * (done - index - 1), *words[1:]]
            yield from enumerate(words, index)
            done = max(done, index + len(words))

    def _read_between(self, before: str, token: str, after: str) -> list[str]:
        """The words of a token between two others, then those of `after` if it changes them."""
        moved = list[str]()
        left, right = (self._form(each) if each else NOTHING for each in (before, after))
        around = _edge(left, -1), _edge(right, 0), moved
        words = self._case(self._render(self._form(token), token, around))
        if not moved:
            return [words]
        return [words, " ".join([self._between(token, after, "")[0], *map(self._case, moved)])]

    def tier(self, tier: Tier, left_out: LeftOut | None = None) -> Tier:
        """The tier in this style. Its word times follow, with a word that is split sharing its time."""
        if self.style.toolchain:
            texts = list(map(self.text, tier.texts))
            return tier.with_texts(texts, lambda: None if tier.words is None else self.tier(tier.words))
        rows = list(map(self.convention.forms.split, tier.texts))
        texts, notable = self._spaced.texts(rows)
        if notable and left_out is not None:
            self.count_dropped(zip(notable, repeat(1)), left_out)
        if not self.context_dependent.isdisjoint(notable):
            wanted = [row for row, tokens in enumerate(rows) if not self.context_dependent.isdisjoint(tokens)]
            for passage in passages([tier], wanted):
                words = iter(self.words([token for row in passage for token in rows[row]]))
                for row in passage:
                    texts[row] = " ".join(filter(None, islice(words, len(rows[row]))))
        return tier.with_texts(texts, lambda: None if tier.words is None else self.tier(tier.words))

    def refusals(self, tiers: Sequence[Tier]) -> list[str]:
        """`path:line:column: cause` for each garbled word of a file, and for markup that had no meaning."""
        is_listed = self.convention.lexicon.vouches_for
        garbled = ((tier[index], each) for tier in tiers for index, each in garbled_in(tier, is_listed))
        faults = [(utterance, each.characters, each.problem) for utterance, each in garbled]
        for tier in tiers if self.refused else ():
            faults += [
                (utterance, span, self.refused[token])
                for utterance in tier
                if not self.refused.keys().isdisjoint(utterance.tokens)
                for token, span in zip(utterance.tokens, utterance.token_spans(), strict=True)
                if token in self.refused
            ]
        # A verbatim style parses no markup, so it needs a check of its own.
        for each in (each for tier in tiers if self.style.verbatim and "{" in tier.all_text for each in tier):
            if (offset := unclosed_brace(each.text)) is not None:
                faults.append((each, (offset, offset + 1), UNCLOSED))
        places = sorted((_place_of(utterance, span[0]), why) for utterance, span, why in faults)
        return [f"{location(*place)}: {why}" for place, why in places]

    def _render(self, form: Form, token: str, around: Around | None = None) -> str:
        if form.kind is _WORD:
            return self._writer.word(form, token, around)
        match form.kind:
            case Kind.EVENT if self.style.events == "keep":
                return f"[{'-'.join(form.name.split())}]"
            case Kind.UNINTELLIGIBLE:
                return self.style.unintelligible
            case Kind.GROUP:
                return self._group(form, token, around)
            case Kind.ALTERNATION if not self._choices:
                return self._sequence(next(filter(None, form.choices), ()), token)
            case Kind.ALTERNATION:
                return _alternation([self._sequence(choice, token) for choice in form.choices])
            case Kind.MALFORMED if form.repair and self.convention.lexicon.vouches_for(form.text):
                # A slip that the lexicon lists is a token of its corpus.
                return self._sequence(tuple(self.convention.forms.of(form.repair.split())), token)
            case Kind.MALFORMED if not self._reference:
                self.misread[token] = form.problem
                words = re.findall(r"[^\W_]+(?:['-][^\W_]+)*", form.text)
                return self._sequence([Form(each, _WORD, each, each) for each in words], token)
            case Kind.MARK if form.text in COMPARISONS and self.style.spell_out:
                self.context_dependent.add(token)
                readings = self._speller.comparison(form, around[0], around[1]) if around else []
                return self._writer.either(form, readings) if readings else ""
            case Kind.MALFORMED:
                self.refused[token] = form.problem
            case Kind.UNTRANSCRIBED if self._reference:
                self.refused[token] = "this speech has not been transcribed yet"
        return ""

    def _group(self, form: Form, token: str, around: Around | None) -> str:
        parts = form.parts
        if "/" in form.punctuation and self.style.spell_out:
            parts = self._speller.with_rates(parts)
        is_said = self._readings and not _SAID_BETWEEN.keys().isdisjoint(form.punctuation)
        return self._sequence(parts, token, around, form.text if is_said else "")

    def _sequence(
        self, forms: Sequence[Form], token: str, around: Around | None = None, typed: str = ""
    ) -> str:
        """The words of the forms inside a token, which are each other's neighbours."""
        before, after, moved = around or (NOTHING, NOTHING, [])
        forms = [form for form in forms if form.kind not in _SPAN_MARKS]
        words: list[str] = []
        owed: list[str] = []
        for left, form, right in zip([before, *forms], forms, [*forms[1:], after], strict=False):
            due, owed = owed, []
            said = self._render(form, token, (left, right, owed))
            for mark, names in _SAID_BETWEEN.items() if typed and said and left is not before else ():
                if f"{left.text}{mark}{form.text}" in typed and not form.optional:
                    is_rate = any(map(str.isdigit, left.text + before.text))
                    said = _after_mark(said, names + ("per", "a", "an") * (is_rate and mark == "/"))
            words += said, *due
        moved += owed
        return " ".join(filter(None, words))


class _SpacedWords(dict[str, str]):
    """Each token's words and a space, so that one look-up for each token makes a text.

    A token that drops words or depends on its neighbours is not kept, and so each of its uses is noticed.
    """

    def __init__(self, normalizer: Normalizer) -> None:
        super().__init__()
        self._normalizer, self._notable = normalizer, list[str]()

    def __missing__(self, token: str) -> str:
        normalizer = self._normalizer
        spaced = (words := normalizer[token]) and f"{words} "
        if token in normalizer.dropping or token in normalizer.context_dependent:
            self._notable.append(token)
        else:
            self[token] = spaced
        return spaced

    def texts(self, rows: Iterable[Sequence[str]]) -> tuple[list[str], list[str]]:
        """The text of each row of tokens, and each use of such a token."""
        words_of, self._notable = self.__getitem__, []
        texts = [(words_of(row[0]) if len(row) == 1 else "".join(map(words_of, row)))[:-1] for row in rows]
        return texts, self._notable


def passages(tiers: Sequence[Tier], wanted: list[int]) -> list[list[int]]:
    """The runs of rows that must be read together, to give context to the `wanted` rows, which are sorted.

    Rows are counted through all the tiers. An utterance stands alone, and timed words follow one another.
    """
    found, first = [], 0
    for tier in tiers:
        rows = wanted[bisect_left(wanted, first) : bisect_left(wanted, first + len(tier))]
        if rows and isinstance(tier, WordTier):
            found.append([first + row for row in sorted(range(len(tier)), key=tier.starts.__getitem__)])
        else:
            found += ([row] for row in rows)
        first += len(tier)
    return found


def _place_of(utterance: Utterance, offset: int) -> tuple[object, int, int]:
    source = utterance.tier.source
    return source.path, *source.position(utterance.place.locate((offset, offset))[0])


def _after_mark(units: str, names: Sequence[str]) -> str:
    """With readings of the first unit that begin with a mark's name."""
    first, space, rest = units.partition(" ")
    typed, usual, others = Shorthand.unpacked(first) if first[0] == WRITTEN else Shorthand(first, first, [])
    named = [f"{name} {each}" for name in names for each in (usual.replace(HYPHEN, ""), *others[:3])]
    return Shorthand(typed, usual, others + named).packed() + space + rest


def _alternation(choices: list[str]) -> str:
    return "{ " + " / ".join(each or "@" for each in choices) + " }"


def _edge(form: Form, side: int) -> Form:
    """The form that stands at one side of a token."""
    parts = [part for part in form.parts if part.kind not in _SPAN_MARKS]
    return parts[side] if parts else form

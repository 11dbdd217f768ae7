"""From marked-up texts to rows of word ids. Each distinct token is normalized once."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import chain, groupby, pairwise
from operator import iadd

import numpy as np

from conventions.extension.format import Holds
from conventions.model.garbled import garbled_words, misread_as
from conventions.model.left_out import UTTERANCE
from conventions.model.tier import Tier, Utterance
from conventions.normalizing.glm import Role
from conventions.normalizing.language import ASSUMED, is_unspaced
from conventions.normalizing.normalizer import Normalizer, passages
from conventions.normalizing.notation import is_fragment, is_unscored, split_words, without_tag
from conventions.normalizing.units import WRITTEN
from conventions.normalizing.wording import Wording
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import CLOSE, FIRST_WORD, OPEN, Vocabulary, WordIds
from conventions.scoring.inputs.chunks import split_texts
from conventions.scoring.inputs.reconciling import reconciled, usual_table
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.settings.transcript import Transcript
from conventions.support.errors import ContentError

# Stands for a space inside a token. No text holds one, since files with zero bytes are refused.
_GLUE = "\0"
# Opening with a fixed character, this is quick to search for.
_BEFORE_COMPOUND = re.compile(r"-(?= (?i:and|or|to) \w+-\w)")
_SUSPENDED_HYPHEN = re.compile(rf"(?<!\S)\w+{_BEFORE_COMPOUND.pattern}")


@dataclass(frozen=True)
class Encoded:
    """The units of each row of some transcripts: each a word, or a whole numeral."""

    transcripts: TranscriptSet
    words: Ragged
    ignored: Bools
    """The rows that are marked as not to be scored."""
    faulty: Bools
    """The rows that cannot be scored."""
    normalizers: dict[Tier, Normalizer]
    plain: Callable[[Ragged], Ragged]
    """Gives the usual words of some rows of units."""

    def refuse_faults(self, rows: Ints) -> None:
        """Raises a `ContentError` that names each place among these rows that cannot be scored."""
        faults = []
        for each in map(self.transcripts.__getitem__, sorted(set(rows[self.faulty[rows]]))):
            found = self.normalizers[each.tier].refusals([each.tier.only([each.index])])
            faults += found or [f"{each.where}: the braces of an alternation do not pair up"]
        if faults:
            raise ContentError("\n".join(faults + self.transcripts.transcripts[0].advice))


class Encoder:
    """Numbers the `units` of all the transcripts that are to be aligned, and in `ids` their words.

    Encode the reference first, since its language is the hypotheses' too.
    """

    def __init__(self, wording: Wording) -> None:
        self._wording, self._style = wording, wording.style
        self.ids = WordIds()
        self.units = self.ids if self._style.verbatim else WordIds()
        self.spellings = wording.spellings(ASSUMED, False)
        self._usual = Ragged.from_lists([])
        self._fragments: set[str] = set()
        """Those of the reference that its markup lets match a whole word."""

    def encode(self, transcripts: TranscriptSet, role: Role) -> Encoded:
        """The units of a reference or a hypothesis. What the style drops is added to its `left_out`."""
        parts, normalizers, first = [], dict[Tier, Normalizer](), 0
        ignored, faulty = np.zeros((2, len(transcripts)), bool)
        readers = [self._normalizer_for(each, role) for each in transcripts.transcripts]
        if role == "ref":
            language = Counter(each.language for each in readers).most_common(1)[0][0]
            self.spellings = self._wording.spellings(language, readers[0].convention.definition.keeps_case)
        files = zip(readers, transcripts.transcripts, strict=True)
        for (_, format_name), group in groupby(files, lambda each: (id(each[0]), each[1].format.name)):
            alike = list(group)
            normalizer, convention = alike[0][0], alike[0][0].convention
            tiers = [tier for _, each in alike for tier in each.document.tiers]
            normalizers |= dict.fromkeys(tiers, normalizer)
            texts: list[str] = reduce(iadd, (tier.texts for tier in tiers), [])
            tokens, rows = _tokenized(texts, normalizer)
            if self._style.toolchain:
                # It reads whole utterances, so the tokens wait until they are paired.
                outputs, output_rows = [WRITTEN + token for token in tokens], rows
            else:
                outputs, output_rows = _normalized(tokens, rows, normalizer, tiers)

            if role == "ref" and convention.forms.markup.fragments_match_words and not self._style.verbatim:
                self._fragments |= _fragments_in(tokens, texts, self.spellings.upper)
            if normalizer.dropping:
                uses = np.bincount(rows.values, minlength=len(tokens)).tolist()
                normalizer.count_dropped(zip(tokens, uses, strict=True), transcripts.left_out)
            if is_unscored(all_tokens := " ".join(tokens)):
                ignored[first + _rows_with(is_unscored, tokens, rows)] = True
            faulty[first + _rows_with(normalizer.refused.__contains__, tokens, rows)] = True
            for row in _rows_with(normalizer.misread.__contains__, tokens, rows)[:1].tolist():
                transcripts.notes.append(_misread_note(transcripts[first + row], normalizer))
            if role == "ref" and not all_tokens.isascii():
                # A recogniser's garbled word is simply wrong, but a reference's would count against it.
                for row, text in enumerate(texts, first):
                    if any(garbled_words(text, convention.lexicon.vouches_for)):
                        faulty[row] = True
            if not all_tokens.isascii() and any(misread_as(each.document.source) for _, each in alike):
                # A file that was read in the wrong encoding is no recogniser's fault.
                faulty[first : first + len(texts)] |= [
                    bool(misread_as(tier.source)) and not text.isascii()
                    for tier in tiers
                    for text in tier.texts
                ]

            if self._wording.glm_filter:
                mapped = partial(self._wording.mapped, format_name=format_name, role=role)
                outputs, output_rows = _mapped(outputs, output_rows, mapped)
            parts.append(output_rows.expanded(self._numbered(outputs)))
            first += len(texts)
        transcripts.left_out[UTTERANCE, "marked as not to be scored"] += int(ignored.sum())
        words = Ragged.stacked(parts)
        faulty |= words.count(words.values == OPEN) != words.count(words.values == CLOSE)
        return Encoded(transcripts, words, ignored, faulty, normalizers, self.plain)

    def _normalizer_for(self, transcript: Transcript, role: Role) -> Normalizer:
        # Among timed words, an alternation is the file's own structure, not a recogniser's bracket.
        choices = Holds.WORD_TIERS | Holds.SCORING_NOTATION in transcript.format.holds
        normalizer = self._wording.normalizer(transcript.convention, role, choices)
        language = self.spellings.language if role == "hyp" else normalizer.language
        if not language.is_guess:
            return normalizer.in_language(language)
        return normalizer.for_texts(
            chain.from_iterable(each.texts for each in transcript.document.tiers), language
        )

    def _numbered(self, outputs: list[str]) -> Ragged:
        units, is_split = self.units, self._wording.glm_filter or self._style.toolchain
        if verbatim := self._style.verbatim:
            outputs = self.spellings.upper("\n".join(outputs)).split("\n") if outputs else []

        def numbers(output: str) -> list[int]:
            words = [output] if is_split else split_words(output) if verbatim else output.split()
            return [units[without_tag(word) if verbatim else word] for word in words]

        return Ragged.from_lists([(units[text],) if text.isalpha() else numbers(text) for text in outputs])

    def plain(self, rows: Ragged) -> Ragged:
        """The usual words of rows of units, for where there is no other side to show how they were said."""
        if self._style.verbatim:
            return rows
        if self._style.toolchain:
            return self._by_toolchain(rows).joined(rows.bounds)
        if len(self._usual) < len(self.units):
            self._usual = usual_table(list(self.units), self.spellings, self.ids)
        return rows.expanded(self._usual)

    def reconciled_rows(
        self, reference: Ragged, hypothesis: Ragged, blocks: Ints
    ) -> tuple[Ragged, Ints, Ints]:
        """A table of words, and for each side the table's row for each of its units.

        The sides are paired in the runs of rows whose bounds are `blocks`.
        """
        if self._style.toolchain:
            table = self._by_toolchain(Ragged.stacked([reference, hypothesis]))
            return table, np.arange(len(reference.values)), np.arange(len(reference.values), len(table))
        sides = reference.joined(blocks), hypothesis.joined(blocks)
        table, heard = reconciled(list(self.units), self.spellings, self.ids, *sides)
        return table, reference.values, heard

    def _by_toolchain(self, rows: Ragged) -> Ragged:
        """A row's words are spread evenly over its tokens, since nothing says which came from which."""
        tokens = np.array([unit[1:] for unit in self.units], object)[rows.values].tolist()
        texts = (" ".join(tokens[start:stop]) for start, stop in pairwise(rows.bounds.tolist()))

        # Its normalizer takes nearly all the time, and many texts come again, if only on the other side.
        @cache
        def numbered(text: str) -> list[int]:
            return list(map(self.ids.__getitem__, self._wording.by_toolchain(text, self.spellings.language)))

        words = Ragged.from_lists(list(map(numbered, texts)))
        row = np.arange(len(rows)).repeat(rows.lengths)
        share = (np.arange(len(row)) - rows.starts[row]) * words.lengths[row] // rows.lengths[row]
        return Ragged(words.values, np.append(words.starts[row] + share, [len(words.values)]))

    def unit_words(self) -> list[str]:
        """For each unit so far, its usual words as one string."""
        units = list(self.units)
        if self._style.toolchain:
            return [unit[1:].upper() for unit in units]
        return units if self._style.verbatim else ["", *map(self.spellings.words.__getitem__, units[1:])]

    def vocabulary(self, pairs: Iterable[tuple[str, str]]) -> Vocabulary:
        """Of the words so far. A recogniser gains nothing from a fragment, except as in sclite."""
        any_fragment = self._style.verbatim or self._wording.by_people
        return Vocabulary(self.ids, pairs, None if any_fragment else self._fragments)

    @property
    def named_language(self) -> str | None:
        language = self.spellings.language
        return None if language.is_guess else language.tag

    def unspaced(self, reference: Encoded) -> str:
        """`all` or `some` if so many of its words are characters of a script with no spaces. Else empty."""
        if self._style.verbatim or self._style.toolchain or not is_unspaced("".join(self.ids)):
            return ""
        used, words = np.unique(self.plain(reference.words).values).tolist(), list(self.ids)
        kinds = {is_unspaced(words[each]) for each in used if each >= FIRST_WORD}
        return "" if True not in kinds else "some" if False in kinds else "all"


def _fragments_in(tokens: list[str], texts: list[str], upper: Callable[[str], str]) -> set[str]:
    """Those that are no whole prefix, as `pre-` is in `pre- and post-tax`."""
    fragments = {upper(token) for token in tokens if is_fragment(token)}
    suspects = (text for text in texts if "- " in text and _BEFORE_COMPOUND.search(text))
    prefixes = _SUSPENDED_HYPHEN.findall("\n".join(suspects)) if fragments else ()
    return fragments.difference(map(upper, prefixes))


def _misread_note(utterance: Utterance, normalizer: Normalizer) -> str:
    problem = next(filter(None, map(normalizer.misread.get, utterance.tokens)))
    return (
        f"{utterance.where}: {problem}. The letters of such tokens are scored as words;"
        " if they are markup, name it with --hyp-convention"
    )


def _tokenized(texts: list[str], normalizer: Normalizer) -> tuple[list[str], Ragged]:
    """The distinct tokens, and for each text a row of indexes into them."""
    chunks, rows = split_texts(_glued(texts, normalizer))
    if "".join(chunks).isprintable():
        return chunks, rows
    # Some chunks hold glue, or a tab or other blank that makes them several tokens.
    numbers: dict[str, int] = {}
    table = [[numbers.setdefault(token, len(numbers)) for token in chunk.split()] for chunk in chunks]
    return [token.replace(_GLUE, " ") for token in numbers], rows.expanded(Ragged.from_lists(table))


def _glued(texts: list[str], normalizer: Normalizer) -> list[str]:
    """The texts, with no space inside a token."""
    markup, verbatim = normalizer.convention.forms.markup, normalizer.style.verbatim
    if normalizer.style.toolchain or (markup.splits_at_spaces and not verbatim):
        return texts

    def glue(text: str) -> str:
        # Unparsed, a slash's meaning depends on the braces round it, so such a text is one token.
        tokens = [text] if verbatim else markup.split(text)
        return " ".join([_GLUE.join(token.split()) for token in tokens])

    joiners = "{" if verbatim else markup.joiners
    if not joiners:
        return list(map(glue, texts))
    in_use = filter("".join(texts).__contains__, joiners)
    joined = {text for joiner in in_use for text in texts if joiner in text}
    return [glue(text) if text in joined else text for text in texts] if joined else texts


def _rows_with(test: Callable[[str], bool], tokens: list[str], rows: Ragged) -> Ints:
    """The rows that hold a token that passes the test."""
    passes = np.fromiter(map(test, tokens), bool, len(tokens))
    return np.flatnonzero(rows.count(passes[rows.values]) if passes.any() else [])


def _normalized(
    tokens: list[str], rows: Ragged, normalizer: Normalizer, tiers: list[Tier]
) -> tuple[list[str], Ragged]:
    """Texts in NIST's notation, and `rows` with an index into them in place of each token."""
    outputs = list(map(normalizer.__getitem__, tokens))
    wanted = _rows_with(normalizer.context_dependent.__contains__, tokens, rows).tolist()
    if not wanted:
        return outputs, rows
    values = rows.values.copy()
    numbers: dict[str, int] = {}
    places = Ragged(np.arange(len(values)), rows.bounds).gathered(Ragged.from_lists(passages(tiers, wanted)))
    said = np.array(tokens, object)[values[places.values]].tolist()
    for start, stop in pairwise(places.bounds.tolist()):
        for index, words in normalizer.in_context(said[start:stop]):
            values[places.values[start + index]] = len(outputs) + numbers.setdefault(words, len(numbers))
    return outputs + list(numbers), Ragged(values, rows.bounds)


def _mapped(outputs: list[str], rows: Ragged, mapped: Callable[[str], list[str]]) -> tuple[list[str], Ragged]:
    words = np.array(outputs, object)[rows.values].tolist()
    texts = (" ".join(filter(None, words[start:stop])) for start, stop in pairwise(rows.bounds.tolist()))
    return split_texts(list(map(cache(lambda text: " ".join(mapped(text))), texts)))

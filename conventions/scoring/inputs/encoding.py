"""From marked-up texts to rows of word ids. Each distinct token is normalized once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import groupby, pairwise
from operator import iadd

import numpy as np

from conventions.model.garbled import garbled_words
from conventions.model.left_out import UTTERANCE
from conventions.model.tier import Tier
from conventions.normalizing.glm import Glm, Role
from conventions.normalizing.normalizer import Normalizer, passages
from conventions.normalizing.notation import is_unscored, split_words, without_tag
from conventions.normalizing.style import Style
from conventions.scoring.align.ragged import Bools, Ints, Ragged
from conventions.scoring.align.vocabulary import CLOSE, OPEN, WordIds
from conventions.scoring.inputs.chunks import split_texts
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.support.errors import ContentError

# Stands for a space inside a token. No text holds one, since files with zero bytes are refused.
_GLUE = "\0"


@dataclass(frozen=True)
class Encoded:
    """The words of each row of some transcripts."""

    transcripts: TranscriptSet
    words: Ragged
    ignored: Bools
    """The rows that are marked as not to be scored."""
    faulty: Bools
    """The rows that cannot be scored."""
    normalizers: dict[Tier, Normalizer]

    def refuse_faults(self, rows: Ints) -> None:
        """Raises a `ContentError` that names each place among these rows that cannot be scored."""
        faults = []
        for each in map(self.transcripts.__getitem__, sorted(set(rows[self.faulty[rows]]))):
            found = self.normalizers[each.tier].refusals([each.tier.only([each.index])])
            faults += found or [f"{each.where}: the braces of an alternation do not pair up"]
        if faults:
            raise ContentError("\n".join(faults + self.transcripts.transcripts[0].advice))


class Encoder:
    """Gives one numbering, `ids`, to the words of all the transcripts that are to be aligned."""

    def __init__(self, style: Style, glm: Glm | None = None, digits: bool = False) -> None:
        # Whatever a style writes for training, in scoring case means nothing and events are not words.
        self._style = style._replace(case="upper", events="drop", unintelligible="")
        self.ids = WordIds()
        self._normalizer = cache(partial(Normalizer, self._style, readings=True, digits=digits))
        self._filter = cache(glm.filter) if glm else None

    def encode(self, transcripts: TranscriptSet, role: Role) -> Encoded:
        """The words of a reference or a hypothesis. What the style drops is added to its `left_out`."""
        parts, normalizers, first = [], dict[Tier, Normalizer](), 0
        ignored, faulty = np.zeros((2, len(transcripts)), bool)
        setups = groupby(transcripts.transcripts, lambda each: (each.convention, each.format.name))
        for (convention, format_name), alike in setups:
            tiers = [tier for each in alike for tier in each.document.tiers]
            normalizer = self._normalizer(convention, role == "ref" or not self._style.marks_references)
            normalizers |= dict.fromkeys(tiers, normalizer)
            texts: list[str] = reduce(iadd, (tier.texts for tier in tiers), [])
            tokens, rows = _tokenized(texts, normalizer)
            outputs, output_rows = _normalized(tokens, rows, normalizer, tiers)

            if normalizer.dropping:
                uses = np.bincount(rows.values, minlength=len(tokens)).tolist()
                normalizer.count_dropped(zip(tokens, uses, strict=True), transcripts.left_out)
            if is_unscored(all_tokens := " ".join(tokens)):
                ignored[first + _rows_with(is_unscored, tokens, rows)] = True
            faulty[first + _rows_with(normalizer.refused.__contains__, tokens, rows)] = True
            if role == "ref" and not all_tokens.isascii():
                # A recogniser's garbled word is simply wrong, but a reference's would count against it.
                for row, text in enumerate(texts, first):
                    if any(garbled_words(text, convention.lexicon.vouches_for)):
                        faulty[row] = True

            if self._filter:
                outputs, output_rows = _mapped(outputs, output_rows, self._filter(format_name, role))
            parts.append(output_rows.expanded(self._numbered(outputs)))
            first += len(texts)
        transcripts.left_out[UTTERANCE, "marked as not to be scored"] += int(ignored.sum())
        words = Ragged.stacked(parts)
        faulty |= words.count(words.values == OPEN) != words.count(words.values == CLOSE)
        return Encoded(transcripts, words, ignored, faulty, normalizers)

    def _numbered(self, outputs: list[str]) -> Ragged:
        ids, verbatim = self.ids, self._style.verbatim

        def numbers(output: str) -> list[int]:
            words = [output] if self._filter else split_words(output)
            return [ids[without_tag(word) if verbatim else word] for word in words]

        return Ragged.from_lists([(ids[text],) if text.isalpha() else numbers(text) for text in outputs])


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
    if markup.splits_at_spaces and not verbatim:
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


def _mapped(outputs: list[str], rows: Ragged, glm_filter: Callable[[str], str]) -> tuple[list[str], Ragged]:
    words = np.array(outputs, object)[rows.values].tolist()
    texts = (" ".join(filter(None, words[start:stop])) for start, stop in pairwise(rows.bounds.tolist()))
    return split_texts(list(map(cache(glm_filter), texts)))

"""The differences between two transcribers that are no errors: fragments, contractions, hyphens and spaces.

Each is forgiven by offering the aligner the other transcriber's way of writing as an alternative.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise

import numpy as np

from conventions.normalizing.notation import MARKS
from conventions.normalizing.style import Style
from conventions.scoring.align.ragged import Ragged
from conventions.scoring.align.vocabulary import WordIds, is_fragment, is_optional
from conventions.scoring.pairing.utterances import UtterancePairs

_MOST_JOINED = 6


class MinorDifferences:
    def __init__(self, style: Style) -> None:
        self._contractions = {
            short.upper(): [each.strip() for each in whole.upper().split("/")]
            for short, whole in style.contractions.items()
        }
        self._endings = [short[1:] for short in self._contractions if short.startswith("-")]
        self._ampersand = self._contractions.get("&", [""])[0]
        self._letters, self._full_forms = cache(self._letters_of), cache(self._full_forms_of)

    def forgiven(self, pairs: UtterancePairs, ids: WordIds) -> UtterancePairs:
        """The pairs with alternatives added."""
        sides, spellings = (pairs.reference, pairs.hypothesis), np.array(list(ids), object)
        grown: tuple[list[list[int]], ...] = [], []
        for first, stop in pairwise(pairs.blocks.tolist()):
            words = [
                spellings[side.values[side.bounds[first] : side.bounds[stop]]].tolist() for side in sides
            ]
            for found, own, others in zip(grown, words, reversed(words), strict=True):
                offered = self._alternations(own, others)
                found += map(
                    {word: [ids[each] for each in offered[word]] for word in offered}.__getitem__, own
                )
        table = Ragged.from_lists(grown[0] + grown[1])
        return pairs.rewritten(table, np.arange(len(grown[0])), np.arange(len(grown[0]), len(table)))

    def _letters_of(self, text: str) -> str:
        return re.sub(r"\W", "", text.replace("&", self._ampersand))

    def _full_forms_of(self, word: str) -> list[str]:
        forms = list(self._contractions.get(word, ()))
        for ending in filter(word.endswith, self._endings):
            forms += (f"{word.removesuffix(ending)} {whole}" for whole in self._contractions[f"-{ending}"])
        return list(dict.fromkeys(forms))

    def _alternations(self, words: list[str], others: list[str]) -> dict[str, list[str]]:
        """For each of `words`: itself, or an alternation of it and how `others` may have written it."""
        letters, found = self._letters, {word: [word] for word in words}
        wanted = {letters(text) for word in found for text in (word, *self._full_forms(word))}
        phrases = self._phrases_spelling(wanted, others)
        for word in found:
            choices = [text for text in self._full_forms(word) if text in phrases[letters(text)]]
            choices += [
                text for text in sorted(phrases[letters(word)]) if self._differ_in_spacing(word, text)
            ]
            choices = ["@"] if is_fragment(word) else choices
            if choices and word not in MARKS and not is_optional(word):
                found[word] = f"{{ {' / '.join([word, *choices])} }}".split()
        return found

    def _phrases_spelling(self, wanted: set[str], words: list[str]) -> dict[str, set[str]]:
        """The runs of `words` whose letters, joined up, are among those wanted."""
        beginnings = {key[:length] for key in wanted for length in range(1, len(key) + 1)}
        keys = ["" if is_fragment(word) or is_optional(word) else self._letters(word) for word in words]
        phrases = defaultdict(set)
        for first in range(len(words)):
            letters = ""
            for last, key in enumerate(keys[first : first + _MOST_JOINED], first):
                letters += key
                if not key or letters not in beginnings:
                    break
                if letters in wanted:
                    phrases[letters].add(" ".join(words[first : last + 1]))
        return phrases

    def _differ_in_spacing(self, word: str, text: str) -> bool:
        """Given the same letters. An apostrophe matters (`WE'RE`, `WERE`) except after a letter (`C D'S`)."""
        if text == word:
            return False
        pieces = (piece for piece in (word, *text.split()) if piece not in self._contractions)
        if any(len(self._letters(piece.partition("'")[0])) == 1 for piece in pieces):
            return True
        return word.count("'") == text.count("'") and (" " in text or "'" not in word)

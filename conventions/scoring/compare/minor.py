"""The differences between two transcribers that are no errors: fragments, contractions, hyphens and spaces.

Each is forgiven by offering the aligner the other transcriber's way of writing as an alternative.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from conventions.normalizing.notation import MARKS
from conventions.normalizing.spellings import Spellings
from conventions.scoring.align.ragged import Ragged
from conventions.scoring.align.vocabulary import WordIds, is_fragment, is_optional
from conventions.scoring.pairing.utterances import UtterancePairs
from conventions.support.memo import Memo

_MOST_JOINED = 6


class MinorDifferences:
    def __init__(self, spellings: Spellings) -> None:
        self._contractions = spellings.contractions
        self._ampersand = self._contractions.get("&", [""])[0]
        self._letters, self._full_forms = Memo(self._letters_of), Memo(spellings.full_forms)
        self._is_cut = Memo(is_fragment)
        self._piece = Memo[str, str](
            lambda word: "" if is_fragment(word) or is_optional(word) else self._letters[word]
        )
        self._beginnings = Memo(self._beginnings_of)

    def forgiven(self, pairs: UtterancePairs, ids: WordIds) -> UtterancePairs:
        """The pairs with alternatives added."""
        sides = pairs.reference.joined(pairs.blocks), pairs.hypothesis.joined(pairs.blocks)
        spellings, table = np.array(list(ids), object), [[number] for number in range(len(ids))]
        rows = [side.values.copy() for side in sides]
        for block in range(len(sides[0])):
            words = [spellings[side.values[side.span(block)]].tolist() for side in sides]
            for side, side_rows, own, others in zip(sides, rows, words, reversed(words), strict=True):
                offered = {}
                for word, alternation in self._alternations(own, others):
                    offered[word] = len(table)
                    table.append([ids[each] for each in alternation])
                if offered:
                    side_rows[side.span(block)] = [offered.get(word, ids[word]) for word in own]
        return pairs.rewritten(Ragged.from_lists(table), *rows)

    def _letters_of(self, text: str) -> str:
        return re.sub(r"\W", "", text.replace("&", self._ampersand))

    def _beginnings_of(self, word: str) -> set[str]:
        """Of its letters, and those of its full forms."""
        keys = map(self._letters.__getitem__, (word, *self._full_forms[word]))
        return {key[:length] for key in keys for length in range(1, len(key) + 1)}

    def _alternations(self, words: list[str], others: list[str]) -> Iterator[tuple[str, list[str]]]:
        """Those of `words` that `others` may have written otherwise, each with an alternation of the ways."""
        letters, distinct = self._letters, dict.fromkeys(words)
        phrases = self._phrases(set[str]().union(*map(self._beginnings.__getitem__, distinct)), others)
        for word in distinct:
            alike, forms = phrases.get(letters[word], ()), self._full_forms[word]
            if self._is_cut[word]:
                choices = ["@"]
            elif forms or len(alike) > (word in alike):
                choices = [text for text in dict.fromkeys(forms) if text in phrases.get(letters[text], ())]
                choices += [text for text in sorted(alike) if self._differ_in_spacing(word, text)]
            else:
                continue
            if choices and word not in MARKS and not is_optional(word):
                yield word, f"{{ {' / '.join([word, *choices])} }}".split()

    def _phrases(self, beginnings: set[str], words: list[str]) -> dict[str, set[str]]:
        """By their letters, the runs of `words` whose letters are among `beginnings`."""
        pieces, phrases = [*map(self._piece.__getitem__, words), ""], defaultdict(set)
        for first, letters in enumerate(pieces):
            stop = first + 1
            while letters in beginnings and stop - first <= _MOST_JOINED:
                phrases[letters].add(" ".join(words[first:stop]))
                letters, stop = pieces[stop] and letters + pieces[stop], stop + 1
        return phrases

    def _differ_in_spacing(self, word: str, text: str) -> bool:
        """Given the same letters. An apostrophe matters (`WE'RE`, `WERE`) except after a letter (`C D'S`)."""
        if text == word:
            return False
        pieces = (piece for piece in (word, *text.split()) if piece not in self._contractions)
        if any(len(self._letters[piece.partition("'")[0]]) == 1 for piece in pieces):
            return True
        return word.count("'") == text.count("'") and (" " in text or "'" not in word)

"""The differences between two transcribers that ISIP does not count as errors.

Each is forgiven by offering the aligner the other transcriber's way of writing as an alternative.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from conventions.normalizing.notation import MARKS
from conventions.normalizing.style import Style
from conventions.scoring.align.vocabulary import is_fragment, is_optional
from conventions.scoring.inputs.homophones import HESITATION, HESITATIONS

_SAME_SOUNDS = [
    [HESITATION, *HESITATIONS, "HUM"],
    ["%BCACK", "UH-HUH", "UM-HUM", "UH-HUM", "UM-HMM", "UM-HM", "MM-HMM", "MM-HM", "MHM", "MMHM", "UHHUH"],
    ["%BCNACK", "HUH-UH", "HUM-UM", "UH-UH", "UM-UM", "MM-MM", "NUH-UH"],
    ["OKAY", "OK", "O.K."],
    ["OH", "O"],
    ["OOH", "OO"],
    ["YEAH", "YEA", "YEH"],
    ["YEP", "YUP"],
    ["BECAUSE", "'CAUSE", "CAUSE", "CUZ"],
    ["TILL", "TIL", "'TIL"],
    ["THEM", "'EM"],
]
MINOR_PAIRS = [pair for spellings in _SAME_SOUNDS for pair in combinations(spellings, 2)]
STYLE = Style(
    "significant",
    hyphens="split",
    replace={word.lower(): word for spellings in _SAME_SOUNDS for word in spellings if "-" in word},
)

_CONTRACTED_ENDINGS = {
    "N'T": ["NOT"],
    "'S": ["IS", "HAS"],
    "'D": ["WOULD", "HAD", "DID"],
    "'LL": ["WILL", "SHALL"],
    "'RE": ["ARE"],
    "'VE": ["HAVE"],
    "'M": ["AM"],
}
_CONTRACTED_WORDS = {
    "CAN'T": ["CAN NOT", "CANNOT"],
    "WON'T": ["WILL NOT"],
    "SHAN'T": ["SHALL NOT"],
    "LET'S": ["LET US"],
    "Y'ALL": ["YOU ALL"],
    "ALRIGHT": ["ALL RIGHT"],
    "DUNNO": ["DON'T KNOW"],
    "GIMME": ["GIVE ME"],
    "GONNA": ["GOING TO"],
    "GOTTA": ["GOT TO", "GOT A"],
    "HAFTA": ["HAVE TO"],
    "KINDA": ["KIND OF"],
    "LEMME": ["LET ME"],
    "OUGHTA": ["OUGHT TO"],
    "OUTTA": ["OUT OF"],
    "SORTA": ["SORT OF"],
    "WANNA": ["WANT TO", "WANT A"],
}
_MOST_JOINED = 6
_NOT_A_LETTER = re.compile(r"\W")


def _letters(word: str) -> str:
    return _NOT_A_LETTER.sub("", word.replace("&", "AND"))


def _written_out(word: str) -> Iterator[str]:
    yield from _CONTRACTED_WORDS.get(word, ())
    for ending, wholes in _CONTRACTED_ENDINGS.items() if "'" in word else ():
        if word.endswith(ending):
            yield from (f"{word.removesuffix(ending)} {whole}" for whole in wholes)


def alternatives(words: list[str], others: list[str]) -> dict[str, list[str]]:
    """For each of `words` that has one, an alternation that also allows how `others` may have written it."""
    keys = {word: _letters(word) for word in {*words, *others}}
    written_out = {word: list(_written_out(word)) for word in set(words)}
    wanted = {keys[word] for word in written_out} | {
        _letters(text) for texts in written_out.values() for text in texts
    }
    phrases = _phrases_spelling(wanted, others, keys)
    found = {}
    for word, texts in written_out.items():
        if word in MARKS or is_optional(word):
            continue
        if is_fragment(word):
            choices = ["@"]
        else:
            choices = [text for text in texts if text in phrases[_letters(text)]]
            choices += [text for text in sorted(phrases[keys[word]]) if _differ_in_spacing(word, text)]
        if choices:
            found[word] = f"{{ {' / '.join([word, *choices])} }}".split()
    return found


def _phrases_spelling(wanted: set[str], words: list[str], keys: dict[str, str]) -> dict[str, set[str]]:
    """The runs of `words` whose letters, joined up, are among those wanted."""
    beginnings = {key[:length] for key in wanted for length in range(1, len(key) + 1)}
    phrases = defaultdict(set)
    for first in range(len(words)):
        letters = ""
        for last, word in enumerate(words[first : first + _MOST_JOINED], first):
            letters += keys[word]
            if letters not in beginnings or not keys[word] or is_fragment(word) or is_optional(word):
                break
            if letters in wanted:
                phrases[letters].add(" ".join(words[first : last + 1]))
    return phrases


def _differ_in_spacing(word: str, text: str) -> bool:
    """Given the same letters. An apostrophe matters (`WE'RE`, `WERE`) except after a letter (`C D'S`)."""
    if text == word:
        return False
    if any(
        len(_letters(piece.partition("'")[0])) == 1 and piece[:2] != "I'" for piece in (word, *text.split())
    ):
        return True
    return word.count("'") == text.count("'") and (" " in text or "'" not in word)

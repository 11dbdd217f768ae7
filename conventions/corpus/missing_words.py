"""The words of a corpus that its lexicon lacks, for someone to correct or to add."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple, Unpack

from conventions.extension.convention import Convention
from conventions.markup.lexicon import Lexicon
from conventions.model.forms import Form
from conventions.normalizing.notation import is_unscored
from conventions.settings.options import Options, Paths
from conventions.settings.workspace import Workspace
from conventions.support.grouping import ranked


class MissingWord(NamedTuple):
    word: str
    occurrences: int
    first_place: str
    suggestions: list[str]


def missing_words(paths: Paths, **options: Unpack[Options]) -> list[MissingWord]:
    """The words in the transcripts of `paths` that the lexicon lacks, inside markup or not.

    Returns them commonest first, in any letter case and without coinages. Raises `ReadError` for a file
    that cannot be read, and `ConfigError` for a lexicon that does not exist.
    """
    workspace = Workspace(options)
    counts: Counter[str] = Counter()
    first_seen: dict[str, tuple[str, str, Lexicon]] = {}
    missing_in = cache(_missing)
    for transcript in map(workspace.open, workspace.find(paths)):
        document, convention = transcript.document, transcript.convention
        wanted = {token for token in document.vocabulary if missing_in(token, convention)}
        for utterance in document.utterances_with(wanted):
            for word in (word for token in utterance.tokens for word in missing_in(token, convention)):
                counts[key := word.lower()] += 1
                if key not in first_seen:
                    first_seen[key] = word, utterance.where, convention.lexicon
    found = map(first_seen.__getitem__, ranked(counts))
    return [MissingWord(word, counts[word.lower()], place, its.nearest(word)) for word, place, its in found]


def _missing(token: str, convention: Convention) -> list[str]:
    lexicon, words = convention.lexicon, () if is_unscored(token) else _words([convention.forms[token]])
    # `%HESITATION` stands for a class of words, and only a lexicon of the user's can list a numeral.
    judged = (word for word in words if word[0] != "%" and (lexicon.files or any(map(str.isalpha, word))))
    return [word for word in judged if not lexicon.covers(word)]


def _words(forms: Iterable[Form]) -> Iterator[str]:
    for form in forms:
        yield from _words(form.inner)
        if not form.coined:
            yield from form.intended.split()

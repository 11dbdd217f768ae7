"""The words of a corpus that its lexicon lacks, for someone to correct or to add."""

from collections import Counter
from collections.abc import Iterable, Iterator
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
    missing_in: dict[Convention, dict[str, list[str]]] = {}
    for path in workspace.find(paths):
        transcript = workspace.open(path)
        lexicon, missing = transcript.convention.lexicon, missing_in.setdefault(transcript.convention, {})
        for tier in transcript.document.tiers:
            for token in tier.vocabulary.difference(missing):
                missing[token] = [] if is_unscored(token) else _missing(tier.forms[token], lexicon)
            wanted = set(filter(missing.get, tier.vocabulary))
            uses = ((u, token) for u in (tier if wanted else ()) for token in u.tokens if token in wanted)
            for utterance, token in uses:
                for word in missing[token]:
                    counts[key := word.lower()] += 1
                    if key not in first_seen:
                        first_seen[key] = word, utterance.where, lexicon
    found = map(first_seen.__getitem__, ranked(counts))
    return [MissingWord(word, counts[word.lower()], place, its.nearest(word)) for word, place, its in found]


def _missing(form: Form, lexicon: Lexicon) -> list[str]:
    # `%HESITATION` stands for a class of words, and only a lexicon of the user's can list a numeral.
    words = (word for word in _words([form]) if word[0] != "%" and (lexicon.files or _has_letter(word)))
    return [word for word in words if not lexicon.covers(word)]


def _has_letter(word: str) -> bool:
    return any(map(str.isalpha, word))


def _words(forms: Iterable[Form]) -> Iterator[str]:
    for form in forms:
        yield from _words(form.inner)
        if not form.coined:
            yield from form.intended.split()

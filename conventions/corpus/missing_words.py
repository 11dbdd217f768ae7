"""The words of a corpus that its lexicon lacks, for someone to correct or to add."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Unpack

from conventions.lexicon import Lexicon
from conventions.model.forms import Form
from conventions.settings.workspace import Convention, Options, Paths, Workspace


class MissingWord(NamedTuple):
    word: str
    occurrences: int
    first_place: str
    suggestions: list[str]


def missing_words(paths: Paths, **options: Unpack[Options]) -> list[MissingWord]:
    """The commonest first. Words inside markup count, and coinages do not."""
    workspace = Workspace(options)
    counts: Counter[str] = Counter()
    first_seen: dict[str, tuple[str, Lexicon]] = {}
    missing_in: dict[Convention, dict[str, list[str]]] = {}
    for path in workspace.find(paths):
        transcript = workspace.open(path)
        lexicon, missing = transcript.convention.lexicon, missing_in.setdefault(transcript.convention, {})
        for tier in transcript.document.tiers:
            for token in tier.vocabulary.difference(missing):
                missing[token] = [word for word in _words([tier.forms[token]]) if not lexicon.covers(word)]
            wanted = set(filter(missing.get, tier.vocabulary))
            for utterance in tier if wanted else ():
                for word in (
                    word for token in utterance.tokens if token in wanted for word in missing[token]
                ):
                    counts[word] += 1
                    if word not in first_seen:
                        line, _ = tier.source.position(utterance.place.text[0])
                        first_seen[word] = f"{tier.source.path}:{line}", lexicon
    ranked = sorted(counts, key=lambda word: (-counts[word], word))
    return [MissingWord(w, counts[w], first_seen[w][0], first_seen[w][1].nearest(w)) for w in ranked]


def _words(forms: Iterable[Form]) -> Iterator[str]:
    for form in forms:
        yield from _words(form.inner)
        if not form.coined:
            yield from form.intended.split()

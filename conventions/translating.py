"""Rewriting a transcript's text in another convention's markup."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, NamedTuple

from conventions.checking.checker import make_rules
from conventions.checking.tokens import TokenRules
from conventions.errors import ConfigError
from conventions.model.document import Document
from conventions.model.source import Span
from conventions.model.tier import Utterance
from conventions.registry import Registry
from conventions.settings.transcript import Convention, Transcript


class Loss(NamedTuple):
    """Something that a translation dropped, or had to guess."""

    kind: str
    """A plural under which to count it, such as `comments`."""
    message: str
    utterance: Utterance
    """In the original."""
    characters: Span
    review: bool
    """Whether a person must look at the place. If not, the target convention just has no room for it."""

    @property
    def where(self) -> str:
        source = self.utterance.tier.source
        line, column = source.position(self.utterance.place.locate(self.characters)[0])
        return f"{source.path}:{line}:{column}"


class Translation(NamedTuple):
    text: str
    losses: Sequence[Loss] = ()


class Translator:
    """Translates the utterances of one document, which it may study first."""

    name: ClassVar[str]
    """The two markups, as in `ldc-to-isip`."""

    def __init__(self, source: Convention, target: Convention, document: Document) -> None:
        self.source, self.target, self.document = source, target, document

    def translate(self, utterance: Utterance) -> Translation:
        raise NotImplementedError


class Translated(NamedTuple):
    document: Document
    losses: list[Loss]
    """In the file's order."""


def translate(transcript: Transcript, target: Convention, registry: Registry) -> Translated:
    """The document with its texts in the `target` convention. Word times are dropped, as words change.

    The losses include each word of the result that the target's rules object to.
    """
    document, source = transcript.document, transcript.convention
    if source.definition.markup == target.definition.markup:
        return Translated(document, [])
    name = f"{source.definition.markup}-to-{target.definition.markup}"
    if name not in registry.translators:
        pairs = ", ".join(pair.replace("-to-", " to ") for pair in registry.translators)
        problem = f"nothing translates `{source.name}` to `{target.name}`"
        raise ConfigError(f"{document.path}: {problem}; the translations are {pairs}")
    translator = registry.translators.get(name)(source, target, document)
    tiers, losses = [], {}
    for tier in document.tiers:
        translations = list(map(translator.translate, tier))
        tiers.append(new := tier.with_texts([each.text for each in translations]))
        new.forms = target.forms
        losses[id(tier)] = rows = [list(each.losses) for each in translations]
        queried = ((row, loss.message) for row, each in enumerate(rows) for loss in each if loss.review)
        reported = {(row, word) for row, message in queried for word in message.split("`")[1::2]}
        for rule, flag in _word_rules(target, registry).check(new):
            assert flag.utterance and flag.tokens
            row, word = flag.utterance.index, flag.utterance.tokens[flag.tokens[0]]
            if (row, word) not in reported:
                reported.add((row, word))
                message = f"the result breaks `{rule.name}`: {flag.message}"
                rows[row].append(Loss("breaches", message, tier[row], _find(word, tier[row]), review=True))
    ordered = [loss for each in document for loss in losses[id(each.tier)][each.index]]
    return Translated(document.with_tiers(tiers), ordered)


@lru_cache(maxsize=8)
def _word_rules(convention: Convention, registry: Registry) -> TokenRules:
    """Kept between documents, since they remember their verdicts."""
    selected = convention.definition.selected
    return TokenRules(
        [rule for rule in make_rules(convention, registry) if rule.name in selected], convention.forms
    )


def _find(word: str, original: Utterance) -> Span:
    """Where a translated word stood, or else the whole text."""
    found = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", original.text, re.IGNORECASE)
    return found.span() if found else (0, len(original.text))

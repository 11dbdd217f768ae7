"""Rewriting a transcript's text in another convention's markup."""

from functools import lru_cache
from typing import NamedTuple

from conventions.checking.checker import make_rules
from conventions.checking.tokens import TokenRules
from conventions.extension.convention import Convention
from conventions.extension.registry import Registry
from conventions.extension.translator import Loss
from conventions.model.document import Document
from conventions.settings.transcript import Transcript
from conventions.support.errors import ConfigError


class Translated(NamedTuple):
    document: Document
    losses: list[Loss]
    """In the file's order."""


def translate(transcript: Transcript, target: Convention, registry: Registry) -> Translated:
    """The document with its texts in the `target` convention. Word times are dropped, as words change.

    The losses include each word of the result that the target's rules object to, unless the translator
    asks for a look at it already. Raises `ConfigError` if nothing translates between the two.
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
        for rule, flag in _word_rules(target, registry).check(new):
            assert flag.utterance and flag.tokens
            row, position = flag.utterance.index, flag.tokens[0]
            origins = translations[row].origins
            origin = origins[position] if position < len(origins) else (0, len(tier.texts[row]))
            if not (origins and any(loss.review and loss.characters == origin for loss in rows[row])):
                message = f"the result breaks `{rule.name}`: {flag.message}"
                rows[row].append(Loss("breaches", message, tier[row], origin, review=True))
    ordered = [loss for each in document for loss in losses[id(each.tier)][each.index]]
    return Translated(document.with_tiers(tiers), ordered)


@lru_cache(maxsize=8)
def _word_rules(convention: Convention, registry: Registry) -> TokenRules:
    """Kept between documents, since they remember their verdicts."""
    selected = convention.definition.selected
    return TokenRules(
        [rule for rule in make_rules(convention, registry) if rule.name in selected], convention.forms
    )

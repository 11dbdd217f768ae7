"""Rewriting a transcript's text in another convention's markup."""

from functools import lru_cache

from conventions.checking.rule_set import RuleSet
from conventions.extension.convention import Convention
from conventions.extension.registry import Registry
from conventions.extension.translator import Loss, Translation
from conventions.model.document import Document
from conventions.settings.transcript import Transcript, bound
from conventions.support.errors import ConfigError


def translate(transcript: Transcript, target: Convention, registry: Registry) -> tuple[Document, list[Loss]]:
    """The document in the `target` convention, without its word times; and the losses, in the file's order.

    The losses include each word of the result that the target's rules object to, unless the translator
    asks for a look at it already. Raises `ConfigError` if nothing translates between the two.
    """
    document, source = transcript.document, transcript.convention
    if source.definition.markup == target.definition.markup:
        return document, []
    name = f"{source.definition.markup}-to-{target.definition.markup}"
    if name not in registry.translators:
        pairs = ", ".join(pair.replace("-to-", " to ") for pair in registry.translators)
        problem = f"nothing translates `{source.name}` to `{target.name}`"
        raise ConfigError(f"{document.path}: {problem}; the translations are {pairs}")
    translator = registry.translators.get(name)(source, target, document)
    translations = {tier: list(map(translator.translate, tier)) for tier in document.tiers}
    originals = {tier.with_texts([each.text for each in rows]): tier for tier, rows in translations.items()}
    translated = bound(document.with_tiers(list(originals)), target)
    for rule, flag in _rules_of(target, registry).token_rules.check(translated):
        assert flag.utterance and flag.tokens
        tier, row, position = originals[flag.utterance.tier], flag.utterance.index, flag.tokens[0]
        text, losses, origins = translations[tier][row]
        origin = origins[position] if position < len(origins) else (0, len(tier.texts[row]))
        if not (origins and any(loss.review and loss.characters == origin for loss in losses)):
            message = f"the result breaks `{rule.name}`: {flag.message}"
            breach = Loss("breaches", message, tier[row], origin, review=True)
            translations[tier][row] = Translation(text, [*losses, breach], origins)
    return translated, [loss for each in document for loss in translations[each.tier][each.index].losses]


# Kept between documents, since they remember their verdicts.
_rules_of = lru_cache(maxsize=8)(RuleSet)

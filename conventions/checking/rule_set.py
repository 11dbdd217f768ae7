"""A convention's selected rules, each run in its own scope."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from conventions.audio.limits import Limits
from conventions.checking.pool import Pool
from conventions.checking.tokens import Blame, Flagged, TokenRules
from conventions.extension.convention import Convention
from conventions.extension.rule import AudioRule, DocumentRule, Rule
from conventions.model.document import Document
from conventions.model.tier import Tier

if TYPE_CHECKING:
    from conventions.audio.track import Track


def limits_of(rules: Sequence[Rule]) -> Limits:
    limits = Limits()
    for rule in rules:
        limits = rule.constrain(limits)
    return limits


class RuleSet:
    def __init__(self, made: Sequence[Rule], convention: Convention, has_audio: bool) -> None:
        """`made` includes the rules that are off, since their settings may still limit boundaries."""
        self.selected = rules = [rule for rule in made if rule.name in convention.definition.selected]
        self.audio_rules = [rule for rule in rules if isinstance(rule, AudioRule)]
        for rule in self.audio_rules:
            rule.limits, rule.has_audio = limits_of(made), has_audio
        if has_audio:
            rules = [rule for rule in rules if not isinstance(rule, AudioRule)]
        self._token_rules = TokenRules(rules, convention.forms)
        self._document_rules = [rule for rule in rules if isinstance(rule, DocumentRule)]

    def flags(self, document: Document) -> list[Flagged]:
        pool = Pool(document)
        flagged = [each for tier in pool.document.tiers for each in self._token_rules.check(tier)]
        with Blame() as blame:
            for rule in self._document_rules:
                blame.rule = rule
                for flag in rule.check_document(pool.document if rule.can_pool else document):
                    flagged.append((rule, flag))
        return [(rule, pool.restored(flag)) for rule, flag in flagged]

    def audio_flags(self, tier: Tier, track: "Track") -> Iterator[Flagged]:
        for rule in self.audio_rules:
            with Blame(rule):
                flags = list(rule.check(tier, track)) if rule.applies_to(tier) else []
            for flag in flags:
                yield rule, flag

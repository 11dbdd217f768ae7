"""The findings in one transcript."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from conventions.audio.limits import Limits
from conventions.checking.locate import Locator
from conventions.checking.pool import Pool
from conventions.checking.rule import AudioRule, DocumentRule, Rule
from conventions.checking.tokens import Blame, Flagged, TokenRules
from conventions.errors import ReadError
from conventions.model.findings import Finding
from conventions.model.transcript import Document
from conventions.progress import no_progress
from conventions.registry import Registry
from conventions.settings.config import Config
from conventions.settings.workspace import Convention, Transcript, Workspace

if TYPE_CHECKING:
    from conventions.audio.listener import Listener
    from conventions.baseline.entry import Entry
    from conventions.baseline.file import Baseline


def make_rule(name: str, convention: Convention, registry: Registry) -> Rule:
    """A rule with the settings that the convention gives it."""
    definition = convention.definition
    settings = definition.rule_tables.get(name, ())
    if name in definition.templates:
        rule = registry.templates.get(definition.templates[name], settings[0].where)(convention, settings)
        rule.name = name
        return rule
    return registry.rules.get(name)(convention, settings)


def make_rules(convention: Convention, registry: Registry) -> list[Rule]:
    """Rules that are off but have settings are made too, so that a slip in those shows now."""
    names = sorted(convention.definition.selected.union(convention.definition.rule_tables))
    return [make_rule(name, convention, registry) for name in names]


def limits_of(rules: Sequence[Rule]) -> Limits:
    limits = Limits()
    for rule in rules:
        limits = rule.constrain(limits)
    return limits


class _Rules:
    def __init__(self, convention: Convention, registry: Registry, has_audio: bool) -> None:
        made = make_rules(convention, registry)
        self.selected = rules = [rule for rule in made if rule.name in convention.definition.selected]
        self._audio_rules = [rule for rule in rules if isinstance(rule, AudioRule)]
        for rule in self._audio_rules:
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

    def audio_flags(
        self, document: Document, listener: "Listener", problems: list[ReadError]
    ) -> Iterator[Flagged]:
        for heard in listener.tracks(document):
            if isinstance(heard, ReadError):
                problems.append(heard)
                continue
            for rule in self._audio_rules:
                with Blame(rule):
                    flags = list(rule.check(*heard)) if rule.applies_to(heard[0]) else []
                for flag in flags:
                    yield rule, flag


class Review(NamedTuple):
    """A transcript's findings, held against a baseline."""

    new: list[Finding]
    accepted: Sequence[tuple[Finding, "Entry"]] = ()
    stale: Sequence["Entry"] = ()
    """The entries whose rule ran and did not find them."""


class AudioError(ReadError):
    """Audio that cannot be found or read. All else in the transcript was checked, and gave `findings`."""

    problems: Sequence[ReadError] = ()
    findings: Sequence[Finding] = ()

    def __str__(self) -> str:
        return "\n".join(dict.fromkeys(map(str, self.problems)))


def _read_baseline(path: Path) -> "Baseline":
    from conventions.baseline.file import Baseline

    return Baseline.read(path)


class Checker:
    """Keep one for many files: it remembers its verdict on each distinct token."""

    def __init__(self, workspace: Workspace, baseline: "Baseline | None" = None) -> None:
        """`baseline` stands in for the one that the options or the configuration name."""
        self.workspace, self.given_baseline = workspace, baseline
        options = workspace.options
        self._rules = cache(lambda convention: _Rules(convention, workspace.registry, "audio" in options))
        self._listener = None
        if "audio" in options:
            from conventions.audio.listener import Listener

            self._listener = Listener(Path(options["audio"]), options.get("progress", no_progress))
        self._read_baseline = cache(_read_baseline)

    def __reduce__(self) -> tuple[type["Checker"], tuple[object, ...]]:
        return Checker, (self.workspace, self.given_baseline)

    def rules(self, convention: Convention) -> Sequence[Rule]:
        return self._rules(convention).selected

    def baseline(self, config: Config) -> "Baseline | None":
        path = self.workspace.options.get("baseline", config.baseline)
        return self.given_baseline or (self._read_baseline(Path(path)) if path else None)

    def check(self, transcript: Transcript) -> list[Finding]:
        """The findings that no baseline accepts."""
        return self.review(transcript).new

    def review(self, transcript: Transcript) -> Review:
        problems: list[ReadError] = []
        review = self._held_against_baseline(transcript, self._findings(transcript, problems))
        if problems:
            error = AudioError(problems[0].path, problems[0].cause)
            error.problems, error.findings = problems, review.new
            raise error
        return review

    def _held_against_baseline(self, transcript: Transcript, findings: list[Finding]) -> Review:
        document, baseline = transcript.document, self.baseline(transcript.config)
        if not baseline or not (entries := baseline.entries_of(document.path)):
            return Review(findings)

        from conventions.baseline.matching import match

        ran = {rule.name for rule in self.rules(transcript.convention) if rule.can_judge(document)}
        ran -= transcript.config.ignored_rules(document.path)
        tiers = {tier.name for tier in document.tiers} if transcript.reading.tiers else None
        matched = match([baseline.entry(finding, document.path) for finding in findings], entries)
        unused = [entries[index] for index in sorted(set(range(len(entries))).difference(matched.values()))]
        return Review(
            [finding for index, finding in enumerate(findings) if index not in matched],
            [(findings[index], entries[matched[index]]) for index in sorted(matched)],
            [e for e in unused if e["rule"] in ran and (tiers is None or e.get("tier", "") in tiers)],
        )

    def _findings(self, transcript: Transcript, problems: list[ReadError]) -> list[Finding]:
        document, locator = transcript.document, Locator(transcript.format)
        ignored = transcript.config.ignored_rules(document.path)
        rules, findings = self._rules(transcript.convention), []
        heard = rules.audio_flags(document, self._listener, problems) if self._listener else ()
        for rule, flag in chain(rules.flags(document), heard):
            if rule.name not in ignored:
                with Blame(rule):
                    findings.append(locator.finding(rule.name, rule.severity, flag))
        return sorted(
            findings, key=lambda finding: (finding.path, finding.line, finding.column, finding.rule)
        )

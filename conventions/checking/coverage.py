"""What a check could not do, so that a pass is not taken for more than it is."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from conventions.checking.checker import Checker
from conventions.extension.rule import AudioRule, Rule
from conventions.settings.options import PathName
from conventions.settings.transcript import Transcript
from conventions.support.crashes import blaming_plugins
from conventions.support.errors import ConfigError, ReadError
from conventions.support.grouping import grouped
from conventions.support.terminal import some_of

NO_UTTERANCE = "there is no utterance with text"


class FileCoverage(NamedTuple):
    """What could be checked in one file."""

    path: str
    why_unchecked: str = ""
    """Empty if some rule could run, or found something."""
    ran: Collection[str] = ()
    """The rules that the user asked for, and that could run."""
    not_run: Mapping[str, str] = {}
    """Those that could not, each with the reason."""
    audio_unused: bool = False
    """There is audio, and no acoustic rule is selected."""


@blaming_plugins()
def coverage_of(checker: Checker, transcript: Transcript) -> FileCoverage:
    """Which rules can run on a transcript. Raises `ReadError` if a rule needs a companion that is broken."""
    document, config, options = transcript.document, transcript.config, checker.workspace.options
    path, has_audio = str(document.path), "audio" in options
    selected, ignored = checker.rules(transcript.convention), config.ignored_rules(document.path)
    rules = [rule for rule in selected if rule.name not in ignored] if ignored else selected
    if not selected:
        return FileCoverage(path, "no rule is selected")
    if not rules:
        return FileCoverage(path, "`per-file-ignores` turns off every selected rule")
    # Blank intervals are silence, which only the audio can contradict.
    has_silence = has_audio and any(tier.blank_is_silence and len(tier) for tier in document.tiers)
    if not (has_silence or document.all_text.strip()):
        return FileCoverage(path, NO_UTTERANCE)
    named = {*options.get("select", ()), *options.get("extend_select", ())}
    named.update(config.layer.select or (), config.layer.extend_select)
    if has_audio:
        named.update(acoustic := [rule.name for rule in selected if isinstance(rule, AudioRule)])
    why_unchecked = "" if any(rule.can_judge(document) for rule in rules) else _no_rule_can_run(rules)
    if not (named or has_audio):
        return FileCoverage(path, why_unchecked)
    asked_for = [rule for rule in rules if rule.name in named]
    not_run = {rule.name: _why_not_run(rule) for rule in asked_for if not rule.can_judge(document)}
    not_run.update(dict.fromkeys(sorted(named & ignored), "`per-file-ignores` turns it off"))
    ran = [rule.name for rule in asked_for if rule.name not in not_run]
    return FileCoverage(path, why_unchecked, ran, not_run, has_audio and not acoustic)


def _why_not_run(rule: Rule) -> str:
    if isinstance(rule, AudioRule) and not rule.has_audio:
        return f"it judges the audio, and there is no {'--listen' if rule.listens else '--audio'}"
    return f"it needs {rule.needs.removeprefix('--audio and ')}"


def _no_rule_can_run(rules: Sequence[Rule]) -> str:
    return "no selected rule can run: " + "; ".join(f"`{rule.name}` needs {rule.needs}" for rule in rules)


def conclude(files: Sequence[FileCoverage]) -> list[str]:
    """Notes on the files and the rules that a run left out. A rule need not apply to every file.

    If files were read and none was checked, raises `ReadError` where they hold no text, and `ConfigError`
    where no rule could run.
    """
    by_cause = grouped(files, lambda file: file.why_unchecked)
    unchecked = {why: [file.path for file in each] for why, each in by_cause.items() if why}
    notes = [f"nothing was checked in {some_of(paths)}: {why}" for why, paths in unchecked.items()]
    if set(by_cause) == {NO_UTTERANCE}:
        first, *others = unchecked[NO_UTTERANCE]
        also = f" here or in {some_of(others)}" if others else ""
        raise ReadError(first, f"nothing was checked: {NO_UTTERANCE}{also}")
    if notes and "" not in by_cause:
        raise ConfigError("\n".join(notes))
    ran = {name for file in files for name in file.ran}
    never_ran = {name: why for file in files for name, why in file.not_run.items() if name not in ran}
    notes += [f"`{name}` did not run: {why}" for name, why in never_ran.items()]
    if any(file.audio_unused for file in files):
        notes.append("no acoustic rule is selected, so nothing is held against the audio")
    return notes


def note_on_no_files(paths: Sequence[PathName]) -> str:
    """For a search that found nothing. Raises `ConfigError` if there was nowhere to look.

    A hook is given each file of a commit, so files that were excluded on purpose must not fail it.
    """
    if not paths:
        raise ConfigError("nothing was checked: no file or folder is given")
    return f"nothing was checked: `exclude` leaves out {some_of(paths)}"

"""What a check was asked to do and cannot, so that a pass is not taken for more than it is."""

from conventions.checking.checker import Checker
from conventions.checking.rule import AudioRule
from conventions.errors import ConfigError
from conventions.settings.transcript import Transcript


def idle_notes(checker: Checker, transcript: Transcript) -> list[str]:
    """Raises `ConfigError` if none of the rules that were asked for can run."""
    options, rules = checker.workspace.options, checker.rules(transcript.convention)
    if "audio" in options:
        listens = any(isinstance(rule, AudioRule) for rule in rules)
        return [] if listens else ["no acoustic rule is selected, so nothing is held against the audio"]
    named = {*options.get("select", ()), *options.get("extend_select", ())}
    idle = [
        rule.name
        for rule in rules
        if rule.name in named and isinstance(rule, AudioRule) and not rule.can_judge(transcript.document)
    ]
    if idle and len(idle) == len(rules):
        path = transcript.document.path
        raise ConfigError(f"{path}: no selected rule can run: `{idle[0]}` needs --audio FILE or --audio DIR")
    return [f"`{name}` did not run: it listens to the audio, and there is no --audio" for name in idle]

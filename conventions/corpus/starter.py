"""A starting configuration, fitted to the transcripts that a project already has."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Unpack

from conventions.checking.checker import Checker
from conventions.extension.registry import installed
from conventions.markup.misspelt import likeness
from conventions.model.forms import Form, Kind
from conventions.settings.discovery import Found
from conventions.settings.options import Options, Paths
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConventionsError, ReadError
from conventions.support.terminal import counted, printable

_MOST_FILES = 100
_MOST_TAGS = 40
# Under ISIP's rules, prose has a finding on every third token, and Switchboard on one in 600.
_MOST_FINDINGS_A_TOKEN = 0.1
_READING_KEYS = ("format", "encoding", "tiers", "lexicon")
_SPANS = {"overlap": "[]", "angled": "<>"}
_NOT_HEARD = re.compile("unin|inaud|unclear|indistinct", re.IGNORECASE)

_EXAMPLES = """\
# Your own word list or pronouncing dictionary, and words to accept besides.
# lexicon = "lexicon.txt"
# words = ["Zbigniew"]

# Files to skip.
# exclude = ["drafts"]

# A rule of your own. The other templates are forbidden, pattern and paired-tags.
# [rules.house-spelling]
# template = "substitution"
# words = { okay = "OK" }
"""
_EXAMPLE_TAGS = """\
# Markup of your own.
# [tags]
# events = ["<COUGH/>"]
# unintelligible = ["xxx"]
# spans = { unsure = ["<UNSURE>", "</UNSURE>"] }
"""


def starting_configuration(paths: Paths = ".", **options: Unpack[Options]) -> str:
    """Returns the text of a `conventions.toml` that suits a sample of the transcripts in `paths`.

    Raises `ConventionsError` for a named folder that has no transcript, and `ConfigError` for a bad option.
    """
    workspace = Workspace(options)
    # A wrong convention or lexicon must show even where there is no file yet.
    workspace.convention_in()
    files, transcripts = _sample(workspace, paths)
    chosen = str(options.get("convention", ""))
    implied = {each.document.convention for each in transcripts}
    if not chosen and len(implied) < 2 and not any(each.is_chosen for each in transcripts):
        chosen = next(iter(implied), None) or _fitting_convention(options, transcripts)
        workspace = Workspace(options | {"convention": chosen})
        transcripts = [workspace.open(each.document.path) for each in transcripts]
    blocks = [
        _heading(files, transcripts),
        _convention(chosen, transcripts),
        _reading(options, transcripts),
        _rules(workspace, transcripts),
        _EXAMPLES,
        _tags(transcripts) or _EXAMPLE_TAGS,
    ]
    return "\n".join(filter(None, blocks))


def _sample(workspace: Workspace, paths: Paths) -> tuple[int, list[Transcript]]:
    """How many files there are, and those of an even sample that can be read."""
    try:
        files = workspace.find(paths)
    except ConventionsError:
        if paths != ".":
            raise
        files = Found()
    transcripts = []
    for path in files[:: len(files) // _MOST_FILES + 1]:
        with suppress(ReadError):  # `check` will name it.
            transcripts.append(workspace.open(path))
    return len(files), transcripts


def _tokens(transcripts: Iterable[Transcript]) -> Counter[Form]:
    tiers = (tier for each in transcripts for tier in each.document.tiers)
    return Counter(form for tier in tiers for form in tier.forms.of(tier.all_tokens))


def _fitting_convention(options: Options, transcripts: Sequence[Transcript]) -> str:
    """A house style only for text that has its markup, and keeps its rules."""
    plain, house_style = installed().defaults["convention"], installed().defaults["house style"]
    if not any(form.kind is Kind.MALFORMED for form in _tokens(transcripts)):
        return plain
    workspace = Workspace(options | {"convention": house_style})
    again = [workspace.open(each.document.path) for each in transcripts]
    forms = _tokens(again)
    has_markup = any(form.laughed or form.variant or (form.partial and form.intended) for form in forms)
    keeps_rules = _findings(workspace, again).total() < _MOST_FINDINGS_A_TOKEN * forms.total()
    return house_style if has_markup and keeps_rules else plain


def _findings(workspace: Workspace, transcripts: Sequence[Transcript]) -> Counter[str]:
    checker = Checker(workspace)
    return Counter(finding.rule for each in transcripts for finding in checker.check(each))


def _heading(files: int, transcripts: Sequence[Transcript]) -> str:
    formats = ", ".join(name for name, _ in Counter(each.format.name for each in transcripts).most_common())
    fitted = f"fitted to {len(transcripts):,} of the {counted(files, 'file')} here ({formats})"
    return _comment(f"Settings for `conventions`, {fitted if transcripts else 'for a new project'}.")


def _convention(chosen: str, transcripts: Sequence[Transcript]) -> str:
    if chosen:
        comment = "The markup and rules of the text: a built-in convention, or a file of your own."
        return _comment(comment) + f"convention = {_toml(chosen)}\n"
    names = [name for name, _ in Counter(each.convention.name for each in transcripts).most_common()]
    comment = f"Each file follows its format's convention ({', '.join(names)}). --fix needs one chosen:"
    return _comment(comment) + f"# convention = {_toml(names[0])}\n"


def _reading(options: Options, transcripts: Sequence[Transcript]) -> str:
    lines = [f"{key} = {_toml(value)}\n" for key, value in options.items() if key in _READING_KEYS]
    lines += [f"columns.{_toml(role)} = {_toml(to)}\n" for role, to in options.get("columns", {}).items()]
    names = Counter(tier.name for each in transcripts for tier in each.document.tiers if tier.name)
    if names and "tiers" not in options:
        lines.append(_comment("To read only some tiers:"))
        lines.append(f"# tiers = {_toml([name for name, _ in names.most_common(8)])}\n")
    return "".join(lines)


def _rules(workspace: Workspace, transcripts: Sequence[Transcript]) -> str:
    counts = _findings(workspace, transcripts).most_common(5)
    found = ", ".join(f"{rule} ({count:,})" for rule, count in counts)
    comment = "`conventions rules` lists the rules."
    if found:
        comment += f" Those that find most here are {found}."
    return _comment(comment) + "# extend-select = []\n# ignore = []\n"


def _tags(transcripts: Sequence[Transcript]) -> str:
    """The tags in use, in text whose convention lists none."""
    events: Counter[str] = Counter()
    round_speech: set[str] = set()
    unlisted = (each for each in transcripts if each.convention.name == installed().defaults["convention"])
    for form, count in _tokens(unlisted).items():
        if form.kind is Kind.MALFORMED:
            round_speech.update(form.text)
        for part in form.parts or [form]:
            if part.kind is Kind.EVENT:
                events[part.bare or part.text] += count
    tags = list(_without_typos(events))
    spans = {tag: _closing(tag) for tag in tags if _closing(tag) in tags}
    singles = [tag for tag in tags if tag not in spans and tag not in spans.values()]
    unheard = [tag for tag in singles if _NOT_HEARD.search(tag)]
    lists = {"events": [tag for tag in singles if tag not in unheard], "unintelligible": unheard}
    lists |= {f"spans.{_key(tag)}": [tag, closing] for tag, closing in spans.items()}
    lists |= {f"spans.{name}": [*marks] for name, marks in _SPANS.items() if round_speech.issuperset(marks)}
    lines = [f"{key} = {_toml(value)}\n" for key, value in lists.items() if value]
    comment = "The tags that these files use. A near miss of one is reported, and stops `normalize`."
    return f"{_comment(comment)}[tags]\n{''.join(lines)}" if lines else ""


def _without_typos(events: Counter[str]) -> Iterator[str]:
    """A tag much like a far commoner one is a typo, unless it is that one's closing mark."""
    commonest = events.most_common(_MOST_TAGS)
    for tag, count in commonest:
        commoner = (other for other, more in commonest if more >= 5 * count and tag != _closing(other))
        if not any(likeness(tag, other) >= 80 for other in commoner):
            yield tag


def _closing(tag: str) -> str:
    return f"{tag[0]}/{tag[1:]}"


def _key(tag: str) -> str:
    """Only one spelling of a name gets the bare key, so that no two keys clash."""
    return tag[1:-1].lower() if re.fullmatch("<[A-Z_]+>", tag) else _toml(tag)


def _comment(text: str) -> str:
    return "".join(f"# {line}\n" for line in textwrap.wrap(printable(text), 100, break_on_hyphens=False))


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")

"""Propose a recording's utterances, and write them as a transcript for someone to fill in."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

from conventions.audio.boundaries import Stretch, choose_boundaries
from conventions.audio.channel import read_channels
from conventions.audio.limits import Limits
from conventions.audio.pairing import channel_index, split_side
from conventions.audio.track import Track
from conventions.checking.checker import limits_of, make_rules
from conventions.errors import ConfigError, ReadError, WriteError
from conventions.model.forms import NEEDS_REVIEW, UNTRANSCRIBED, is_silence, is_untranscribed
from conventions.model.source import Place, Source
from conventions.model.time import SECOND, microseconds
from conventions.model.transcript import Document, Media, Tier
from conventions.progress import no_progress
from conventions.reading.format import Format
from conventions.settings.workspace import Options, PathName, Workspace
from conventions.terminal import counted
from conventions.writing import refuse_to_overwrite, write_text

# The formats that transcribers fill in, and how each spells silence.
_SILENCE_IN = {"isip": "[silence]", "textgrid": "", "eaf": ""}
_DEFAULT_FORMAT, _DEFAULT_ENDING = "isip", "-trans.text"


class Segment(NamedTuple):
    """A proposed utterance. The channel is counted from 0, and times are seconds."""

    channel: int
    start: float
    end: float
    is_speech: bool
    needs_review: bool
    """The speech is too long, and has no pause to cut at."""


class _Side(NamedTuple):
    name: str
    """What its utterances' ids start with."""
    label: str
    channel: int


def segment(
    recording: PathName,
    output: PathName | None = None,
    *,
    channel: str | None = None,
    force: bool = False,
    **options: Unpack[Options],
) -> list[Segment]:
    """Utterances that obey the convention and account for all of `recording`, one channel after another.

    `output` is a file, whose name gives its format unless `format` does, or a folder for one ISIP file a
    side. One that holds transcribed text is replaced only with `force`. `channel` is `A`, `B` or a number
    from 1.
    """
    audio, workspace = Path(recording), Workspace(options)
    convention = workspace.convention_in(Path(output or audio).parent)
    limits = limits_of(make_rules(convention, workspace.registry))
    progress = options.get("progress", no_progress)
    channels = read_channels(audio, progress=progress)
    sides = _chosen(_sides(audio, len(channels)), channel, audio)
    files = _files(output, sides, audio) if output else {}
    formats = {path: _format_of(workspace, path) for path in files}
    for path in files:
        refuse_to_overwrite(path, [audio])
        if not force and _holds_work(workspace, path):
            raise WriteError(f"{path}: not written: it holds more than placeholders; --force replaces it")

    proposed = {
        side.channel: [
            _segment(side.channel, stretch, limits)
            for stretch in choose_boundaries(Track(channels[side.channel]), limits, progress)
        ]
        for side in [side for written in files.values() for side in written] or sides
    }
    for path, written in files.items():
        format = formats[path]
        silence = _SILENCE_IN[format.name]
        tiers = [_tier(side, proposed[side.channel], silence, path, audio) for side in written]
        for tier in tiers:
            tier.forms = convention.forms
        write_text(path, format.join([format.write(Document(tiers[0].source, tiers))]))
    return [each for segments in proposed.values() for each in segments]


def _segment(channel: int, stretch: Stretch, limits: Limits) -> Segment:
    start, end, is_speech = stretch
    return Segment(
        channel, start / SECOND, end / SECOND, is_speech, is_speech and end - start > limits.max_utterance
    )


def _sides(audio: Path, channels: int) -> list[_Side]:
    name = "_".join(audio.stem.split())
    if channels == 1:
        return [_Side(name, split_side(name)[1].upper() or "A", 0)]
    labels = ["A", "B"] if channels == 2 else [f"ch{number + 1}" for number in range(channels)]
    joint = "" if channels == 2 and re.fullmatch(r"[^-]*\d", name) else "-"
    return [_Side(f"{name}{joint}{label}", label, index) for index, label in enumerate(labels)]


def _chosen(sides: list[_Side], label: str | None, audio: Path) -> list[_Side]:
    chosen = [
        side
        for side in sides
        if label is None or side.channel == channel_index(label) or side.label == label.upper()
    ]
    if not chosen:
        raise ConfigError(
            f"{audio}: there is no channel `{label}`; the audio has {counted(len(sides), 'channel')}"
        )
    return chosen


def _files(output: PathName, sides: list[_Side], audio: Path) -> dict[Path, list[_Side]]:
    path = Path(output)
    if path.is_dir() or os.fspath(output).endswith(("/", os.sep)) or not (path.suffix or path.exists()):
        path.mkdir(parents=True, exist_ok=True)
        return {path / f"{side.name}{_DEFAULT_ENDING}": [side] for side in sides}
    # A file that is named for one side, as `sw2001B-ms98-a-trans.text` is, holds that side alone.
    name = path.name.removesuffix(_DEFAULT_ENDING)
    label = (
        split_side(name.partition("-")[0])[1] or split_side(name)[1] if name != path.name else ""
    ).upper()
    if not label:
        return {path: sides}
    (side,) = _chosen(sides, label, audio) if sides[1:] else sides
    return {path: [side._replace(name=name, label=label)]}


def _format_of(workspace: Workspace, path: Path) -> Format:
    named = workspace.chooser.by_name(path.name)
    name = workspace.options.get("format", named.name if named else _DEFAULT_FORMAT)
    if name not in _SILENCE_IN or (name != _DEFAULT_FORMAT and named and named.name == _DEFAULT_FORMAT):
        raise ConfigError(f"{path}: name an ISIP file, a folder for ISIP files, a .TextGrid or an .eaf")
    return workspace.format(name)


def _holds_work(workspace: Workspace, path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        document = workspace.open(path).document
    except ReadError:
        return True
    forms = [form for utterance in document for form in utterance.forms]
    return bool(document.notes) or not all(is_silence(form) or is_untranscribed(form) for form in forms)


def _tier(side: _Side, segments: Sequence[Segment], silence: str, path: Path, audio: Path) -> Tier:
    speech = {False: UNTRANSCRIBED, True: f"{UNTRANSCRIBED} {NEEDS_REVIEW}"}
    return Tier(
        Source(path, ""),
        [speech[each.needs_review] if each.is_speech else silence for each in segments],
        [f"{side.name}-{number:04}" for number in range(1, len(segments) + 1)],
        lambda index: Place((0, 0), (0, 0)),
        starts=[microseconds(each.start) for each in segments],
        ends=[microseconds(each.end) for each in segments],
        speaker=side.name,
        recording="_".join(audio.stem.split()),
        channel=side.label,
        name=side.label,
        covers_all_time=True,
        blank_is_silence=True,
        media=Media(audio.absolute(), channel=side.channel),
    )

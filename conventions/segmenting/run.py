"""Propose a recording's utterances."""

from pathlib import Path
from typing import NamedTuple, Unpack

from conventions.audio.channel import read_channels
from conventions.audio.track import Track
from conventions.checking.rule_set import RuleSet
from conventions.model.time import SECOND
from conventions.segmenting.boundaries import choose_boundaries
from conventions.segmenting.drafts import DraftTranscripts, on_channel, sides_of
from conventions.settings.options import Options, PathName
from conventions.settings.workspace import Workspace
from conventions.support.inputs import recording_inputs
from conventions.support.progress import no_progress


class Segment(NamedTuple):
    """A proposed utterance. The channel is counted from 0, and times are seconds."""

    channel: int
    start: float
    end: float
    is_speech: bool
    needs_review: bool
    """The speech is too long, and has no pause to cut at."""


@recording_inputs()
def segment(
    recording: PathName,
    output: PathName | None = None,
    *,
    channel: str | None = None,
    force: bool = False,
    **options: Unpack[Options],
) -> list[Segment]:
    """Propose utterances that obey the convention and account for all of the audio file `recording`.

    `output` is a file, whose name gives its format unless `format` does, or a folder for one file a side.
    `channel` is `A`, `B` or a number from 1.

    Returns the utterances, one channel after another. Raises `ReadError` for audio that cannot be read,
    `ConfigError` for a bad option, and `WriteError` if an output may hold someone's work, unless `force`.
    """
    audio, workspace = Path(recording), Workspace(options)
    place = Path(output or audio)
    convention = workspace.convention_in(place if place.is_dir() else place.parent)
    limits = RuleSet(convention, workspace.registry).limits
    progress = options.get("progress", no_progress)
    channels = read_channels(audio, progress=progress)
    sides = sides_of(audio, len(channels))
    sides = sides if channel is None else on_channel(sides, channel, audio)
    drafts = DraftTranscripts(workspace, output, audio, sides) if output else None
    proposed = {
        side: choose_boundaries(Track(channels[side.audio_channel or 0]), limits, progress)
        for in_file in (drafts.files.values() if drafts else [sides])
        for side in in_file.values()
    }
    if drafts:
        drafts.write(proposed, force)
    return [
        Segment(side.audio_channel or 0, start / SECOND, end / SECOND, is_speech, is_too_long)
        for side, stretches in proposed.items()
        for start, end, is_speech, is_too_long in stretches
    ]

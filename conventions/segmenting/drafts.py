"""Write proposed utterances as transcripts for someone to fill in."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from conventions.audio.limits import Limits
from conventions.extension.format import Files, Format, Holds
from conventions.extension.registry import installed
from conventions.io.outputs import refuse_inputs, writing_outputs
from conventions.model.document import Document
from conventions.model.identity import Recording, Side, channel_index, split_side
from conventions.model.source import Place, Source, as_field
from conventions.model.tier import IntervalTier, Media, Tier
from conventions.segmenting.boundaries import Stretch
from conventions.settings.discovery import STANDARD_INPUT
from conventions.settings.options import PathName
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError


def sides_of(audio: Path, channels: int) -> dict[str, Side]:
    """Each channel of an audio file, under the name that its utterances' ids start with."""
    recording = Recording(as_field(audio.stem))
    if channels == 1:
        return {recording.name: Side(recording, split_side(recording.name)[1].upper() or "A", 0)}
    labels = ["A", "B"] if channels == 2 else [f"ch{number + 1}" for number in range(channels)]
    return {side.name: side for side in (Side.on(recording, label) for label in labels)}


def on_channel(sides: dict[str, Side], label: str, audio: Path) -> dict[str, Side]:
    """The side that a label such as `B` or `2` names. Raises a `ConfigError` if there is none."""
    for name, side in sides.items():
        if side.audio_channel == channel_index(label) or side.channel == label.upper():
            return {name: side}
    labels = ", ".join(side.channel for side in sides.values())
    raise ConfigError(f"{audio}: channel `{label}` is not among those to segment: {labels}")


class Drafts:
    """The files that an output stands for, and the sides that go in each."""

    def __init__(self, workspace: Workspace, output: PathName, audio: Path, sides: dict[str, Side]) -> None:
        self._workspace, self._audio, path = workspace, audio, Path(output)
        if output == STANDARD_INPUT:
            raise ConfigError("`segment` writes files, not standard output; name a file or a folder")
        self._is_folder = (
            path.is_dir() or os.fspath(output).endswith(("/", os.sep)) or not (path.suffix or path.exists())
        )
        self._format = _format_of(workspace, Path() if self._is_folder else path)
        self._writer = self._format.writer(self._format)
        if self._is_folder:
            self.files = {path / f"{name}{self._writer.suffix}": {name: side} for name, side in sides.items()}
        else:
            self.files = {path: self._sides_in(path.name, sides)}
        refuse_inputs(self.files)

    def _sides_in(self, file_name: str, sides: dict[str, Side]) -> dict[str, Side]:
        """A file that is named for one side, as `sw2001B-ms98-a-trans.text` is, holds that side alone."""
        name = file_name.removesuffix(self._writer.suffix)
        label = (split_side(name.partition("-")[0])[1] or split_side(name)[1]).upper()
        if self._writer.files is Files.PER_RECORDING or name == file_name or not label:
            return sides
        is_mono = as_field(self._audio.stem) in sides
        [side] = (sides if is_mono else on_channel(sides, label, self._audio)).values()
        return {name: side._replace(channel=label)}

    def write(self, proposed: Mapping[Side, Sequence[Stretch]], limits: Limits, force: bool) -> None:
        """`proposed` holds each side's stretches. Raises `WriteError` if a file may hold someone's work."""
        with writing_outputs(f"proposed {self._format.name}", force) as drafts:
            for path, sides in self.files.items():
                tiers = [self._tier(path, name, side, proposed[side], limits) for name, side in sides.items()]
                texts = self._writer.join([self._writer.write(Document(tiers[0].source, tiers))])
                if self._is_folder:
                    drafts.make_folder(path.parent)
                drafts.write(path, map(str.encode, texts))

    def _tier(self, path: Path, name: str, side: Side, stretches: Sequence[Stretch], limits: Limits) -> Tier:
        tier = IntervalTier(
            Source(path, ""),
            [_placeholder(stretch, limits) for stretch in stretches],
            [f"{name}-{number:04}" for number in range(1, len(stretches) + 1)],
            lambda index: Place((0, 0), (0, 0)),
            starts=[stretch.start for stretch in stretches],
            ends=[stretch.end for stretch in stretches],
            speaker=name,
            side=side,
            name=side.channel,
            covers_all_time=True,
            media=Media(self._audio.absolute(), channel=side.audio_channel),
        )
        tier.forms = self._workspace.convention_in(path.parent).forms
        return tier


def _placeholder(stretch: Stretch, limits: Limits) -> str:
    marks = installed().defaults
    if stretch.is_too_long(limits):
        return f"{marks['untranscribed mark']} {marks['uncut mark']}"
    return marks["untranscribed mark"] if stretch.is_speech else ""


def _format_of(workspace: Workspace, path: Path) -> Format:
    named = workspace.chooser.by_name(path.name)
    chosen = workspace.options.get("format")
    format = workspace.format(chosen or (named.name if named else workspace.defaults["draft format"]))
    if named and named.name != format.name:
        raise ConfigError(f"{path}: this name is for the {named.name} format, and --format says {chosen}")
    if not _is_filled_in(format):
        fitting = filter(_is_filled_in, map(workspace.format, workspace.registry.formats))
        endings = ", ".join(sorted(f"*{each.writer(each).suffix}" for each in fitting))
        raise ConfigError(f"`segment` does not write {format.name}; name a folder, or one of {endings}")
    return format


def _is_filled_in(format: Format) -> bool:
    """Transcribers work on a whole recording at a time, or on a side with all its time accounted for."""
    return Holds.TIMES in format.holds and format.writer.files in (Files.PER_RECORDING, Files.PER_SIDE)

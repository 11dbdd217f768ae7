"""Write proposed utterances as transcripts for someone to fill in."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from conventions.audio.limits import Limits
from conventions.audio.pairing import split_side
from conventions.extension.format import Format
from conventions.io.outputs import refuse_inputs, writing_outputs
from conventions.model import identity
from conventions.model.document import Document
from conventions.model.forms import NEEDS_REVIEW, UNTRANSCRIBED
from conventions.model.source import Place, Source
from conventions.model.tier import IntervalTier, Media, Tier
from conventions.segmenting.boundaries import Stretch
from conventions.segmenting.sides import Side, chosen_sides, recording_name
from conventions.settings.discovery import STANDARD_INPUT
from conventions.settings.options import PathName
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError


class Drafts:
    """The files that an output stands for, and the sides that go in each."""

    def __init__(self, workspace: Workspace, output: PathName, audio: Path, sides: list[Side]) -> None:
        self._workspace, self._audio, path = workspace, audio, Path(output)
        if output == STANDARD_INPUT:
            raise ConfigError("`segment` writes files, not standard output; name a file or a folder")
        self._is_folder = (
            path.is_dir() or os.fspath(output).endswith(("/", os.sep)) or not (path.suffix or path.exists())
        )
        self._format = _format_of(workspace, Path() if self._is_folder else path)
        if self._is_folder:
            self.files = {path / f"{side.name}{self._format.suffix}": [side] for side in sides}
        else:
            self.files = {path: self._sides_in(path.name, sides)}
        refuse_inputs(self.files)

    def _sides_in(self, file_name: str, sides: list[Side]) -> list[Side]:
        """A file that is named for one side, as `sw2001B-ms98-a-trans.text` is, holds that side alone."""
        name = file_name.removesuffix(self._format.suffix)
        label = (split_side(name.partition("-")[0])[1] or split_side(name)[1]).upper()
        if self._format.one_recording_a_file or name == file_name or not label:
            return sides
        is_mono = len(sides) == 1 and sides[0].name == recording_name(self._audio)
        (side,) = sides if is_mono else chosen_sides(sides, label, self._audio)
        return [side._replace(name=name, label=label)]

    def write(self, proposed: Mapping[int, Sequence[Stretch]], limits: Limits, force: bool) -> None:
        """`proposed` holds each channel's stretches."""
        with writing_outputs(f"proposed {self._format.name}", force) as drafts:
            for path, sides in self.files.items():
                tiers = [self._tier(path, side, proposed[side.channel], limits) for side in sides]
                texts = self._format.join([self._format.write(Document(tiers[0].source, tiers))])
                if self._is_folder:
                    drafts.make_folder(path.parent)
                drafts.write(path, map(str.encode, texts))

    def _tier(self, path: Path, side: Side, stretches: Sequence[Stretch], limits: Limits) -> Tier:
        tier = IntervalTier(
            Source(path, ""),
            [_placeholder(stretch, limits) for stretch in stretches],
            [f"{side.name}-{number:04}" for number in range(1, len(stretches) + 1)],
            lambda index: Place((0, 0), (0, 0)),
            starts=[stretch.start for stretch in stretches],
            ends=[stretch.end for stretch in stretches],
            speaker=side.name,
            side=identity.Side(identity.Recording(recording_name(self._audio)), side.label, side.channel),
            name=side.label,
            covers_all_time=True,
            media=Media(self._audio.absolute(), channel=side.channel),
        )
        tier.forms = self._workspace.convention_in(path.parent).forms
        return tier


def _placeholder(stretch: Stretch, limits: Limits) -> str:
    if stretch.is_too_long(limits):
        return f"{UNTRANSCRIBED} {NEEDS_REVIEW}"
    return UNTRANSCRIBED if stretch.is_speech else ""


def _format_of(workspace: Workspace, path: Path) -> Format:
    named = workspace.chooser.by_name(path.name)
    chosen = workspace.options.get("format")
    format = workspace.format(chosen) if chosen else named or workspace.chooser.likeliest
    if named and named.name != format.name:
        raise ConfigError(f"{path}: this name is for the {named.name} format, and --format says {chosen}")
    if not _is_filled_in(format):
        fitting = filter(_is_filled_in, map(workspace.format, workspace.registry.formats))
        endings = ", ".join(sorted(f"*{each.suffix}" for each in fitting))
        raise ConfigError(f"`segment` does not write {format.name}; name a folder, or one of {endings}")
    return format


def _is_filled_in(format: Format) -> bool:
    """Transcribers work on a whole recording at a time, or on a side with all its time accounted for."""
    return "times" in format.holds and (format.one_recording_a_file or "blank silences" in format.holds)

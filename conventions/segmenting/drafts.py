"""Write proposed utterances as transcripts for someone to fill in."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from conventions.exporting.export import Target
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


class DraftTranscripts:
    """The files that an output stands for, and the sides that go in each."""

    def __init__(self, workspace: Workspace, output: PathName, audio: Path, sides: dict[str, Side]) -> None:
        self._workspace, self._audio, path = workspace, audio, Path(output)
        if output == STANDARD_INPUT:
            raise ConfigError("`segment` writes files, not standard output; name a file or a folder")
        writer = self._writer = Target(workspace, _format_of(workspace, path).name, output).writer
        self.files = {path: sides}
        if writer.is_folder:
            self.files = {path / f"{name}{writer.suffix}": {name: side} for name, side in sides.items()}
        elif label := writer.channel_in_name():
            is_mono = as_field(audio.stem) in sides
            [side] = (sides if is_mono else on_channel(sides, label, audio)).values()
            self.files = {path: {path.name.removesuffix(writer.suffix): side._replace(channel=label)}}
        refuse_inputs(self.files)

    def write(self, proposed: Mapping[Side, Sequence[Stretch]], force: bool) -> None:
        """`proposed` holds each side's stretches. Raises `WriteError` if a file may hold someone's work."""
        with writing_outputs(f"proposed {self._writer.format.name}", force) as drafts:
            for path, sides in self.files.items():
                tiers = [self._tier(path, name, side, proposed[side]) for name, side in sides.items()]
                texts = self._writer.join([self._writer.write(Document(tiers[0].source, tiers))])
                if self._writer.is_folder:
                    drafts.make_folder(path.parent)
                drafts.write(path, map(str.encode, texts))

    def _tier(self, path: Path, name: str, side: Side, stretches: Sequence[Stretch]) -> Tier:
        tier = IntervalTier(
            Source(path, ""),
            list(map(_placeholder, stretches)),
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


def _placeholder(stretch: Stretch) -> str:
    marks = installed().defaults
    if stretch.is_too_long:
        return f"{marks['untranscribed mark']} {marks['uncut mark']}"
    return marks["untranscribed mark"] if stretch.is_speech else ""


def _format_of(workspace: Workspace, path: Path) -> Format:
    named = None if path.is_dir() else workspace.chooser.by_name(path.name)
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

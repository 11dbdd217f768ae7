"""Kaldi's data directories: `text`, and beside it `utt2spk`, `segments` and `wav.scp`."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from conventions.api import UTTERANCE, Document, Format, Media, ReadError, Reading, Recording, Side, Source
from conventions_plugins.formats._fields import content_lines, field_columns, time_column
from conventions_plugins.formats._records import commanded, linked
from conventions_plugins.formats._rows import Owner, Rows, owner_named
from conventions_plugins.formats.text import rows_of

_TELLING = ("utt2spk", "segments", "wav.scp")
_OWN_FILES = r"split\d+(utt)?|stm|glm|segments|frame_shift|conf|log|(utt|spk|reco)2\w+"
_EXAMPLES = {
    "utt2spk": "utterance speaker",
    "segments": "utterance recording 0.5 2.25",
    "wav.scp": "recording audio.wav",
    "reco2file_and_channel": "recording file A",
    "spk2gender": "speaker f",
}


class _Listing:
    """One of the directory's files, whose lines start with distinct keys. It may be absent."""

    def __init__(self, text: Source, name: str, reading: Reading) -> None:
        self.source = reading.load_if_present(text.path.with_name(name))
        width, source = len(_EXAMPLES[name].split()), self.source or Source(text.path, "")
        self.numbers, lines = content_lines(source)
        # A command has any number of words, and a segment may end with its channel.
        fields = [
            line.strip().split(None, 1) if name == "wav.scp" else line.split()[:width] for line in lines
        ]
        keys, *self.columns = field_columns(
            source, self.numbers, fields, width, width, f"`{_EXAMPLES[name]}`"
        )
        self.rows = dict(zip(keys, range(len(keys)), strict=True))
        if len(self.rows) < len(keys):
            key = next(key for row, key in enumerate(keys) if self.rows[key] != row)
            raise ReadError(source.path, f"`{key}` is listed twice", self.numbers[self.rows[key]] + 1)

    def get(self, key: str, column: int = 0) -> str:
        return self.columns[column][self.rows[key]] if key in self.rows else ""

    def rows_for(self, utterances: Rows) -> list[int]:
        """Each utterance's row, which it must have."""
        ids = list(utterances.ids or ())
        try:
            return list(map(self.rows.__getitem__, ids))
        except KeyError as error:
            cause = f"`{error.args[0]}` is not in {self.source and self.source.path}"
            raise utterances.source.error(
                cause, utterances.place(ids.index(error.args[0])).record[0]
            ) from None


class Kaldi(Format):
    name = "kaldi"
    shared_patterns = ("text",)
    holds = ("ids", "times", "speakers", "audio links", "audio commands", "gender")
    writes_folder = "always"

    def __init__(self, output: Path | None = None) -> None:
        self._output = output

    def for_output(self, path: Path) -> Format:
        return type(self)(path)

    def fits(self, source: Source) -> bool:
        path = source.path
        return path.name == "text" and any(os.path.isfile(path.with_name(name)) for name in _TELLING)

    def main_file(self, path: str) -> str:
        folder, name = os.path.split(path)
        text = os.path.join(folder, "text")
        return text if name in (*_EXAMPLES, "spk2utt") and os.path.isfile(text) else path

    def copies_in(self, names: Collection[str]) -> Collection[str]:
        if "text" not in names or not any(name in names for name in _TELLING):
            return ()
        return [name for name in names if re.fullmatch(_OWN_FILES, name)]

    def utterance_speakers(self, source: Source) -> list[tuple[str, str]] | None:
        if source.path.name not in ("utt2spk", "spk2utt"):
            return None
        rows = filter(None, map(str.split, source.lines))
        pairs = [(first, other) for first, *others in rows for other in others]
        return pairs if source.path.name == "utt2spk" else [(name, speaker) for speaker, name in pairs]

    def read(self, source: Source, reading: Reading) -> Document:
        rows = rows_of(source)
        speakers, segments, audio, channels, genders = (_Listing(source, name, reading) for name in _EXAMPLES)
        # With no segments, each utterance is a recording.
        recordings: Sequence[str] = rows.ids or ()
        who = [""] * len(recordings)
        if speakers.source:
            who = list(map(speakers.columns[0].__getitem__, speakers.rows_for(rows)))
        if segments.source:
            found = segments.rows_for(rows)
            recordings, *edges = (list(map(column.__getitem__, found)) for column in segments.columns)
            lines = list(map(segments.numbers.__getitem__, found))
            starts, ends = (time_column(segments.source, column, lines) for column in edges)
            if ends and min(ends) < 0:
                cause = "an end of -1 leaves the segment's length unknown; give it in seconds"
                raise ReadError(segments.source.path, cause, lines[ends.index(min(ends))] + 1)
            rows = rows._replace(starts=starts, ends=ends)
        elif not audio.source:
            recordings = who
        if genders.source:
            rows = rows._replace(extras={"gender": list(map(genders.get, who))})

        def owner_of(key: tuple[str, str]) -> Owner:
            speaker, recording = key
            side = Side.on(Recording(channels.get(recording) or recording), channels.get(recording, 1))
            if speaker == recording and not channels.source:
                side = owner_named(speaker).side
            return Owner(speaker, side, _media(audio.get(recording)))

        document = rows.document(zip(who, recordings, strict=True), owner_of)
        if segments.source and (untranscribed := len(segments.rows) - len(set(rows.ids or ()))):
            document.left_out[UTTERANCE, f"in {segments.source.path} and not in `text`"] = untranscribed
        return document

    def write_files(self, document: Document) -> Mapping[str, str]:
        from conventions_plugins.formats._kaldi_writing import listings_of

        return listings_of(document)

    def join_files(
        self, written: Iterable[Mapping[str, str]], tell: Callable[[str], None]
    ) -> Iterator[tuple[str, str | None]]:
        from conventions_plugins.formats._kaldi_writing import directory_of

        return directory_of(written, tell, self._output)


def _media(entry: str) -> Media | None:
    if entry.endswith("|") or re.search(r"\.ark:\d+$", entry):
        return commanded(entry)
    # Kaldi's paths start from where the recipe runs, not from the data directory.
    return linked(Path(), entry) if entry else None

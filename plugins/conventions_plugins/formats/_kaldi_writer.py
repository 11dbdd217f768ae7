"""Writing a data directory that is sorted and consistent, as Kaldi's scripts need."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby, pairwise, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from conventions.api import ContentError, Document, Tier, Writer, format_time
from conventions.extension.format import Files
from conventions.model.source import as_field
from conventions_plugins.formats._links import audio_header
from conventions_plugins.formats._writing import audio_of, require_lengths

SOX_COMMAND = re.compile(r"sox ('[^']+'|[\w@%+=:,./-]+) -t wav -b 16 -e signed - remix (?:([1-9]\d?)|-) \|")
# What Kaldi's scripts, and people, add to a directory: feats.scp, utt2dur and so on.
_LISTING = re.compile(r"segments|\w+\.scp|(?:utt|spk|reco)2\w+")
_REFUSED = re.compile(r"</?s>|#0\b|[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class _Audio(NamedTuple):
    """What Kaldi calls a recording: one channel of a file."""

    name: str
    """Empty where there are no times, and so each utterance is a recording."""
    file: str
    label: str
    channel: int | None
    path: str
    command: str
    needs_channel: bool
    """The link itself says that the file has several channels."""


_Row = tuple[str, str, str, str, str, _Audio]
"""An utterance's id, speaker, text and times, its speaker's gender, and its audio."""


class KaldiWriter(Writer):
    files = Files.FOLDER
    columns = ("gender",)

    def write(self, document: Document) -> list[_Row]:
        rows: list[_Row] = []
        for tier in filter(len, document.tiers):
            ids, speaker, offset = list(map(as_field, tier.ids)), as_field(tier.speaker), audio_of(tier)[1]
            texts = [" ".join(text.split()) for text in tier.texts]
            if refused := _REFUSED.search("\n".join(texts)):
                where = tier[refused.string.count("\n", 0, refused.start())].where
                raise ContentError(f"{where}: Kaldi allows no {refused[0]!r} in a text")
            require_lengths(tier, "kaldi", -offset)
            edges = zip(tier.starts, tier.ends, strict=True)
            times = [
                f"{format_time(start + offset, 2)} {format_time(end + offset, 2)}" for start, end in edges
            ]
            gender = str(tier.extras.get("gender", [""])[0])[:1].lower()
            speakers = repeat(speaker) if speaker else ids
            rows += zip(ids, speakers, texts, times or repeat(""), repeat(gender), repeat(_audio(tier)))
        return rows

    def folder(
        self, parts: Iterable[tuple[str, list[_Row]]], tell: Callable[[str], None]
    ) -> Iterator[tuple[str, Iterable[str] | None]]:
        # Python's order of strings is the C locale's order of their UTF-8.
        rows = sorted((row for _, part in parts for row in part), key=itemgetter(0))
        if len({bool(row[3]) for row in rows}) > 1:
            raise ContentError("only some of the files have times, and Kaldi needs them for all or none")
        if not _sorts_by_speaker(rows):
            rows = sorted(((f"{row[1]}-{row[0]}", *row[1:]) for row in rows), key=itemgetter(0))
            tell("each id now starts with its speaker, since Kaldi needs both to sort alike")
            if not _sorts_by_speaker(rows):
                raise ContentError(
                    "no ids sort as Kaldi needs: one speaker's name is another's followed by `-`"
                )
        optional = _optional_listings(rows)
        files: dict[str, Callable[[], Iterable[str]]] = {
            "text": lambda: (f"{row[0]} {row[2]}".rstrip() + "\n" for row in rows),
            "utt2spk": lambda: (f"{row[0]} {row[1]}\n" for row in rows),
            "spk2utt": lambda: (
                f"{speaker} {' '.join(row[0] for row in own)}\n"
                for speaker, own in groupby(rows, itemgetter(1))
            ),
        }
        if rows and rows[0][3]:
            files["segments"] = lambda: (f"{row[0]} {row[5].name} {row[3]}\n" for row in rows)
        for name, listing in optional.items():
            if listing and all(listing.values()):
                files[name] = [f"{key} {rest}\n" for key, rest in sorted(listing.items())].copy
        assert self.path, "a folder has a name"
        stale = [name for name in _listings_in(self.path) if not _matches(self.path, name, files, optional)]
        if rows and "wav.scp" not in files:
            outcome = f"it needs lines such as `{min(optional['wav.scp'])} PATH`"
            if (self.path / "wav.scp").is_file() and "wav.scp" not in stale:
                outcome = "the one in the folder lists every recording, and is kept"
            tell(f"wav.scp is not written, as the audio is not all known; {outcome}")
        yield from ((name, lines()) for name, lines in files.items())
        yield from dict.fromkeys(stale).items()

    def drops(self, tier: Tier) -> Iterator[str]:
        if tier.timed and tier.channel not in ("", "A", "B", "1"):
            yield "channel labels other than A and B"


def _audio(tier: Tier) -> _Audio:
    # With no times, a file can be the audio of one utterance only.
    media = tier.media if tier.timed or len(tier) == 1 else None
    path, command = (audio_of(tier)[0], media.command) if media else ("", "")
    # Kaldi would run a path that ends with `|`, so only what was a command already may.
    if path.rstrip().endswith("|") or re.search("[\r\n]", path + command):
        raise ContentError(
            f"`{path or command}` cannot stand in wav.scp, where it would be taken for a command"
        )
    file, label = as_field(tier.recording) or tier.source.name, as_field(tier.channel) * tier.timed
    name = (f"{file}-{label}" if label else file) * tier.timed
    return _Audio(
        name, file, label, tier.audio_side.audio_channel, path, command, bool(media and media.channel)
    )


def _sorts_by_speaker(rows: list[_Row]) -> bool:
    return all(one[0] != other[0] and one[1] <= other[1] for one, other in pairwise(rows))


def _optional_listings(rows: list[_Row]) -> dict[str, dict[str, str]]:
    """Each has all the keys that it needs, with nothing for those of which too little is known."""
    recordings = {(audio.name or name, audio) for name, _, _, _, _, audio in rows}
    sides = Counter(
        source for source, _ in {(each.path or each.command, each.channel) for _, each in recordings}
    )
    channels = Counter(file for file, _ in {(each.file, each.label) for _, each in recordings})
    letters = Counter((file, channel) for file, _, channel in {each[1:4] for _, each in recordings})
    entries = {
        "wav.scp": [
            (key, _wav_entry(each, sides[each.path or each.command] > 1)) for key, each in recordings
        ],
        "reco2file_and_channel": [
            (key, _file_and_channel(each, channels[each.file] == 1, letters[each.file, each.channel] == 1))
            for key, each in recordings
        ],
        "spk2gender": [
            (speaker, gender * (gender in "fm")) for speaker, gender in {(r[1], r[4]) for r in rows}
        ],
    }
    listings: dict[str, dict[str, str]] = {name: {} for name in entries}
    for name, listing in listings.items():
        for key, rest in sorted(entries[name]):
            if listing.get(key) not in (None, "", rest):
                raise ContentError(f"{name} would give `{key}` both `{listing[key][:80]}` and `{rest[:80]}`")
            listing[key] = rest
    return listings


def _file_and_channel(audio: _Audio, is_alone: bool, is_distinct: bool) -> str:
    """Kaldi allows the channels A, B and 1. Any other becomes a file of its own."""
    if not audio.label or (audio.label == "1" and is_alone):
        return audio.label and f"{audio.file} 1"
    return (
        f"{audio.file} {'AB'[audio.channel or 0]}"
        if audio.channel in (0, 1) and is_distinct
        else f"{audio.name} A"
    )


def _wav_entry(audio: _Audio, is_shared: bool) -> str:
    """Kaldi reads only 16-bit WAV with one channel, so any other audio goes through a command."""
    header = audio_header(audio.path)
    has_several = header.channels > 1 if header else is_shared or audio.needs_channel
    is_wav = header.is_16_bit_wav if header else not audio.path or audio.path.lower().endswith(".wav")
    if not (audio.path or audio.command) or (is_wav and not has_several):
        return audio.command or audio.path
    channel = str(audio.channel + 1) if has_several and audio.channel is not None else "-"
    if audio.path.lower().endswith(".sph") and (channel != "-" or not has_several):
        return f"sph2pipe -f wav -p -c {channel.replace('-', '1')} {shlex.quote(audio.path)} |"
    reader = f"{audio.command} sox -t wav -" if audio.command else f"sox {shlex.quote(audio.path)}"
    return f"{reader} -t wav -b 16 -e signed - remix {channel} |"


def _listings_in(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob("*") if _LISTING.fullmatch(path.name) and path.is_file())


def _matches(
    folder: Path, name: str, files: Mapping[str, Any], optional: Mapping[str, dict[str, str]]
) -> bool:
    """Whether a listing that is in the folder will be replaced, or agrees with the new files."""

    def lines_of(name: str) -> list[str]:
        path = folder / name
        return path.read_text("utf-8", "replace").splitlines(keepends=True) if path.is_file() else []

    if name in files:
        return True
    if name in optional:
        return optional[name].keys() <= {line.split()[0] for line in lines_of(name) if line.strip()}
    # Features and durations depend on all but the words.
    basis = {"utt2spk", "segments", *files.keys() & {"wav.scp"}}
    return all(lines_of(each) == list(files.get(each, list)()) for each in basis)

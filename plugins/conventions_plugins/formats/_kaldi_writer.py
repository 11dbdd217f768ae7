"""Writing a data directory that is sorted and consistent, as Kaldi's scripts need."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise, repeat
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from conventions.api import ContentError, Document, Tier, Writer, format_time
from conventions.extension.format import Files
from conventions.model.source import as_field
from conventions.model.tier import Media
from conventions_plugins.formats._links import audio_header
from conventions_plugins.formats._writing import audio_of, require_lengths

SOX_COMMAND = re.compile(r"sox ('[^']+'|[\w@%+=:,./-]+) -t wav -b 16 -e signed - remix (?:([1-9]\d?)|-) \|")
# What Kaldi's scripts, and people, add to a directory: feats.scp, utt2dur and so on.
_LISTING = re.compile(r"segments|\w+\.scp|(?:utt|spk|reco)2\w+")
_REFUSED = re.compile(r"</?s>|#0\b|[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class _Facts(NamedTuple):
    """What a tier's utterances share."""

    recording: str
    """To Kaldi, that is one channel of a file. With no times it is empty, as each utterance is its own."""
    file_and_channel: str
    gender: str
    audio: str
    """A path, or a command."""
    channel: int | None
    link: Media


_Row = tuple[str, str, str, str, _Facts]
"""An utterance's id, speaker, text and times."""


class KaldiWriter(Writer):
    files = Files.FOLDER
    columns = ("gender",)

    def write(self, document: Document) -> list[_Row]:
        rows: list[_Row] = []
        is_mono = all(tier.channel == "1" for tier in document.tiers)
        for tier in filter(len, document.tiers):
            ids, speaker, offset = list(map(as_field, tier.ids)), as_field(tier.speaker), audio_of(tier)[1]
            texts = [" ".join(text.split()) for text in tier.texts]
            if refused := _REFUSED.search("\n".join(texts)):
                where = tier[refused.string.count("\n", 0, refused.start())].where
                raise ContentError(f"{where}: Kaldi allows no {refused[0]!r} in a text")
            require_lengths(tier, "kaldi", -offset)
            edges = zip(tier.starts, tier.ends, strict=True)
            times = [f"{format_time(a + offset, 2)} {format_time(b + offset, 2)}" for a, b in edges]
            speakers = repeat(speaker) if speaker else ids
            rows += zip(ids, speakers, texts, times or repeat(""), repeat(_facts(tier, is_mono)))
        return rows

    def folder(
        self, parts: Iterable[tuple[str, list[_Row]]], tell: Callable[[str], None]
    ) -> Iterator[tuple[str, Iterable[str] | None]]:
        rows = _sorted([row for _, part in parts for row in part], tell)
        optional = _optional_listings(rows)
        names = ["text", "utt2spk", "spk2utt", *(["segments"] if rows and rows[0][3] else [])]
        names += [name for name, listing in optional.items() if listing and all(listing.values())]
        assert self.path, "a folder has a name"
        present = {path.name: path for path in self.path.glob("*") if _LISTING.fullmatch(path.name)}

        def matches(name: str) -> bool:
            if name in optional:
                return optional[name].keys() <= set(re.findall(r"(?m)^\S+", _text_of(present[name])))
            # Features and durations depend on all but the words.
            basis = {"utt2spk", "segments", *({"wav.scp"} & {*names})}
            return all(_text_of(present.get(each)) == "".join(_lines(each, rows, optional)) for each in basis)

        stale = [name for name in sorted(present.keys() - names) if not matches(name)]
        if rows and "wav.scp" not in names:
            outcome = f"it needs lines such as `{min(optional['wav.scp'])} PATH`"
            if "wav.scp" in present and "wav.scp" not in stale:
                outcome = "the one in the folder lists every recording, and is kept"
            tell(f"wav.scp is not written, as the audio is not all known; {outcome}")
        yield from ((name, _lines(name, rows, optional)) for name in names)
        yield from ((name, None) for name in stale if present[name].is_file())

    def drops(self, tier: Tier) -> Iterator[str]:
        if tier.timed and tier.channel.upper() not in ("", "A", "B", "1"):
            yield "channel labels other than A and B"


def _facts(tier: Tier, is_mono: bool) -> _Facts:
    # With no times, a file can be the audio of one utterance only.
    link = tier.media if tier.media and (tier.timed or len(tier) == 1) else Media(None)
    audio = audio_of(tier)[0] if link.path else link.command
    # Kaldi would run a path that ends with `|`, so only what was a command already may.
    if re.search("[\r\n]", audio) or (link.path and audio.rstrip().endswith("|")):
        raise ContentError(f"`{audio}` cannot stand in wav.scp, where it would be taken for a command")
    recording = file = as_field(tier.recording) or tier.source.name
    side, file_and_channel = tier.side, ""
    # A name such as `B` or `right` is a channel's only if the audio has several.
    if tier.audio_side.channel != side.channel and (header := audio_header(audio)) and header.channels > 1:
        side = tier.audio_side
    if side.channel and tier.timed:
        recording = f"{file}-{as_field(side.channel)}"
        # Kaldi allows the channels A, B and 1, so any other becomes a file of its own.
        letter = {0: "1" if is_mono else "A", 1: "B", None: ""}.get(side.audio_channel)
        file_and_channel = f"{file} {letter}" if letter else f"{recording} A"
    gender = str(tier.extras.get("gender", [""])[0])[:1].lower()
    gender = gender if gender in ("f", "m") and tier.speaker else ""
    channel = side.audio_channel if link.channel is None else link.channel
    return _Facts(recording if tier.timed else "", file_and_channel, gender, audio, channel, link)


def _sorted(rows: list[_Row], tell: Callable[[str], None]) -> list[_Row]:
    """Python's order of strings is the C locale's order of their UTF-8."""

    def sorts_by_speaker() -> bool:
        rows.sort(key=itemgetter(0))
        return all(one[0] != other[0] and one[1] <= other[1] for one, other in pairwise(rows))

    if len({bool(times) for _, _, _, times, _ in rows}) > 1:
        raise ContentError("only some of the files have times, and Kaldi needs them for all or none")
    if not sorts_by_speaker():
        tell("each id now starts with its speaker, since Kaldi needs both to sort alike")
        for index, row in enumerate(rows):
            rows[index] = (f"{row[1]}-{row[0]}", *row[1:])
        if not sorts_by_speaker():
            raise ContentError("no ids sort as Kaldi needs: one speaker's name is another's followed by `-`")
    return rows


def _lines(file: str, rows: list[_Row], optional: dict[str, dict[str, str]]) -> Iterable[str]:
    if file == "text":
        return (f"{name} {text}\n" if text else f"{name}\n" for name, _, text, _, _ in rows)
    if file == "utt2spk":
        return (f"{name} {speaker}\n" for name, speaker, _, _, _ in rows)
    if file == "spk2utt":
        return (f"{who} {' '.join(row[0] for row in own)}\n" for who, own in groupby(rows, itemgetter(1)))
    if file == "segments":
        return (f"{name} {facts.recording} {times}\n" for name, _, _, times, facts in rows if times)
    return (f"{key} {rest}\n" for key, rest in sorted(optional[file].items()))


def _optional_listings(rows: list[_Row]) -> dict[str, dict[str, str]]:
    """Each has all the keys that it needs, with nothing for those of which too little is known."""
    tiers = {(facts.recording or name, speaker, id(facts)): facts for name, speaker, _, _, facts in rows}
    channels = Counter(audio for audio, _ in {(facts.audio, facts.channel) for facts in tiers.values()})
    listings: dict[str, dict[str, str]] = {"wav.scp": {}, "reco2file_and_channel": {}, "spk2gender": {}}
    for (recording, speaker, _), facts in tiers.items():
        for name, key, rest in (
            ("wav.scp", recording, _wav_entry(facts, channels[facts.audio] > 1)),
            ("reco2file_and_channel", recording, facts.file_and_channel),
            ("spk2gender", speaker, facts.gender),
        ):
            first = listings[name][key] = listings[name].get(key) or rest
            if rest not in ("", first):
                raise ContentError(f"{name} would give `{key}` both `{first[:80]}` and `{rest[:80]}`")
    return listings


def _wav_entry(facts: _Facts, is_shared: bool) -> str:
    """Kaldi reads only 16-bit WAV with one channel, so any other audio goes through a command."""
    path, command = facts.link.path and facts.audio, facts.link.command
    header = audio_header(path) if path else None
    has_several = header.channels > 1 if header else is_shared or bool(facts.link.channel)
    is_wav = header.is_16_bit_wav if header else not path or path.lower().endswith(".wav")
    if (is_wav and not has_several) or not (path or command.endswith("|")):
        return facts.audio
    # To sox, `-` is all channels mixed.
    channel = "1" if not has_several else "-" if facts.channel is None else str(facts.channel + 1)
    if path and path.lower().endswith(".sph") and channel != "-":
        return f"sph2pipe -f wav -p -c {channel} {shlex.quote(path)} |"
    start = f"sox {shlex.quote(path)}" if path else f"{command} sox -t wav -"
    return f"{start} -t wav -b 16 -e signed - remix {channel} |"


def _text_of(path: Path | None) -> str:
    return path.read_text("utf-8", "replace") if path and path.is_file() else ""

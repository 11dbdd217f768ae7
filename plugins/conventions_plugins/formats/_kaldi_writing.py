"""Writing a data directory that is sorted and consistent, as Kaldi's scripts need."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from conventions.api import ContentError, Document, as_field, format_time
from conventions_plugins.formats._writing import audio_of, one_line

_BY_UTTERANCE = ("text", "utt2spk", "segments")
# What Kaldi's scripts, and people, add to a directory: feats.scp, utt2dur and so on.
_LISTING = re.compile(r"segments|\w+\.scp|(?:utt|spk|reco)2\w+")
_Listings = defaultdict[str, dict[str, str]]


def listings_of(document: Document) -> dict[str, str]:
    """The document's lines for each file, unsorted."""
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for tier in filter(len, document.tiers):
        ids, speaker = list(map(as_field, tier.ids)), as_field(tier.speaker)
        path, offset = audio_of(tier)
        # Kaldi reads a file's first channel.
        audio = "" if tier.media is None else tier.media.command or ("" if tier.media.channel else path)
        lines["text"] += [f"{name} {one_line(text)}" for name, text in zip(ids, tier.texts, strict=True)]
        lines["utt2spk"] += [f"{name} {speaker or name}" for name in ids]
        gender = str(tier.extras.get("gender", [""])[0])[:1].lower()
        if speaker and gender in ("f", "m"):
            lines["spk2gender"].append(f"{speaker} {gender}")
        recordings = ids
        if tier.timed:
            file, channel = as_field(tier.recording) or tier.source.name, as_field(tier.channel)
            recordings = [f"{file}-{channel}" if channel else file]
            if channel:
                lines["reco2file_and_channel"].append(f"{recordings[0]} {file} {channel}")
            for index, (name, start, end) in enumerate(zip(ids, tier.starts, tier.ends, strict=True)):
                if not 0 <= start + offset < end + offset:
                    cause = "Kaldi needs a segment to start at 0 or later, and to end after that"
                    raise ContentError(f"{tier[index].where}: {cause}")
                times = f"{format_time(start + offset, 2)} {format_time(end + offset, 2)}"
                lines["segments"].append(f"{name} {recordings[0]} {times}")
        if audio and (tier.timed or len(ids) == 1):
            lines["wav.scp"].append(f"{recordings[0]} {_as_entry(audio, tier.media and tier.media.command)}")
    return {name: "\n".join(each) for name, each in lines.items()}


def _as_entry(audio: str, command: object) -> str:
    """Kaldi would run a path that ends with `|`, so only what was a command already may."""
    if (not command and audio.rstrip().endswith("|")) or "\n" in audio or "\r" in audio:
        raise ContentError(f"`{audio}` cannot stand in wav.scp, where it would be taken for a command")
    return audio


def directory_of(
    written: Iterable[Mapping[str, str]], tell: Callable[[str], None], folder: Path | None
) -> Iterator[tuple[str, str | None]]:
    listings = _merged(written)
    utterances = listings["text"]
    if 0 < len(listings["segments"]) < len(utterances):
        raise ContentError(
            "only some of the files have times, and a Kaldi directory needs them for all or none"
        )
    if not _sorts_by_speaker(listings["utt2spk"]):
        _lead_with_speakers(listings)
        tell("each id now starts with its speaker, since Kaldi needs both to sort alike")
    speakers = defaultdict(list)
    for name, speaker in sorted(listings["utt2spk"].items()):
        speakers[speaker].append(name)
    listings["spk2utt"] = {speaker: " ".join(names) for speaker, names in speakers.items()}
    recordings = {rest.split()[0] for rest in listings["segments"].values()} or set(listings["text"])
    optional = {"wav.scp": recordings, "spk2gender": set(speakers), "reco2file_and_channel": recordings}
    for name, keys in optional.items():
        if len(listings[name]) < len(keys):
            del listings[name]
    files = {
        # Python's order of strings is the C locale's order of their UTF-8.
        name: "".join([f"{key} {rest}".rstrip() + "\n" for key, rest in sorted(listing.items())])
        for name, listing in listings.items()
        if listing or name in ("text", "utt2spk", "spk2utt")
    }
    present = _listings_in(folder) if folder and folder.is_dir() else {}
    stale = _stale(present, files, optional)
    if recordings and "wav.scp" not in files:
        outcome = f"it needs lines such as `{min(recordings)} PATH`"
        if "wav.scp" in present and "wav.scp" not in stale:
            outcome = "the one in the folder lists every recording, and is kept"
        tell(f"wav.scp is not written, as the audio is not all known; {outcome}")
    yield from files.items()
    yield from dict.fromkeys(stale).items()


def _listings_in(folder: Path) -> dict[str, Path]:
    return {path.name: path for path in folder.iterdir() if _LISTING.fullmatch(path.name) and path.is_file()}


def _stale(
    present: Mapping[str, Path], files: Mapping[str, str], optional: Mapping[str, set[str]]
) -> list[str]:
    """The listings in the folder that are not among the new files, and would not match them."""

    def text_of(name: str) -> str:
        return present[name].read_text("utf-8", "replace") if name in present else ""

    # Features and durations depend on all but the words.
    basis = {"utt2spk", "segments", *files.keys() & {"wav.scp"}}
    same_audio = all(text_of(name) == files.get(name, "") for name in basis)

    def matches(name: str) -> bool:
        if name not in optional:
            return same_audio
        return optional[name] <= {line.split()[0] for line in text_of(name).split("\n") if line.strip()}

    return [name for name in sorted(present.keys() - files.keys()) if not matches(name)]


def _merged(written: Iterable[Mapping[str, str]]) -> _Listings:
    listings: _Listings = defaultdict(dict)
    for files in written:
        for name, text in files.items():
            for key, _, rest in (line.partition(" ") for line in text.split("\n")):
                if (first := listings[name].setdefault(key, rest)) != rest:
                    raise ContentError(f"{name} would give `{key}` both `{first[:80]}` and `{rest[:80]}`")
    return listings


def _sorts_by_speaker(speakers: dict[str, str]) -> bool:
    in_order = [speakers[name] for name in sorted(speakers)]
    return in_order == sorted(in_order)


def _lead_with_speakers(listings: _Listings) -> None:
    speakers = listings["utt2spk"]
    renamed = {name: f"{speaker}-{name}" for name, speaker in speakers.items()}
    for file in _BY_UTTERANCE if listings["segments"] else (*_BY_UTTERANCE, "wav.scp"):
        listings[file] = {renamed[name]: rest for name, rest in listings[file].items()}
    if len(listings["utt2spk"]) < len(speakers) or not _sorts_by_speaker(listings["utt2spk"]):
        raise ContentError(
            "no ids sort as Kaldi needs, since one speaker's name is another's followed by `-`"
        )

"""Writing a data directory that is sorted and consistent, as Kaldi's scripts need."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from conventions.api import ContentError, Document, format_time
from conventions_plugins.formats._rows import as_field, stem_of
from conventions_plugins.formats._writing import audio_of, one_line

_BY_UTTERANCE = ("text", "utt2spk", "segments")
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
            file, channel = as_field(tier.recording) or stem_of(tier.source.path), as_field(tier.channel)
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
    written: Iterable[Mapping[str, str]], tell: Callable[[str], None]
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
    if len(listings["wav.scp"]) < len(recordings):
        del listings["wav.scp"]
        example = min(recordings)
        tell(
            f"wav.scp is not written, as the audio is not all known; it needs lines such as `{example} PATH`"
        )
    for name, keys in (("spk2gender", speakers), ("reco2file_and_channel", recordings)):
        if len(listings[name]) < len(keys):
            del listings[name]
    for name, listing in listings.items():
        if listing or name in ("text", "utt2spk", "spk2utt"):
            # Python's order of strings is the C locale's order of their UTF-8.
            yield name, "".join([f"{key} {rest}".rstrip() + "\n" for key, rest in sorted(listing.items())])
        elif name == "segments":
            yield name, None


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

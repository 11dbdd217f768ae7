"""For Praat and ELAN, whose files hold named tiers of every kind: choosing them, and laying them out."""

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from heapq import heappop, heappush
from itertools import chain, count, pairwise
from typing import NamedTuple

from conventions.api import (
    TIER,
    ContentError,
    Document,
    IntervalTier,
    Place,
    ReadError,
    Reading,
    Recording,
    Side,
    Source,
    Tier,
    WordTier,
)
from conventions_plugins.formats._rows import Numbering, Owner, owner_named, owner_on, remembering
from conventions_plugins.formats._writing import require_times

Stretch = tuple[int, int, str]
"""A start, an end and a label."""

POINTS, CODES = "points", "codes"
_WORDS, _PHONES, _TRANSLATION, _IDS = "words", "phones", "a translation", "ids"
_REVIEW = "conventions-review"
_WORD_SUFFIX = " - words"

_NAMES_OF_UNITS = {
    _PHONES: "phone phones phoneme phonemes phon phn segment segments syllable syllables syl mau kan mas",
    _WORDS: "word words wrd wd wort woord mot mots palabra palabras token tokens ort",
}
_NAMES_OF_CONTENT = {
    _TRANSLATION: "translation translations transl ft fte ftn traduction traducción übersetzung",
    "phonetic spelling": "ipa sampa phonetic phonetics phonemic",
    "an analysis": "gloss glosses gls ge morph morphs morpheme morphemes mb lemma pos ps tones prosody",
    "notes": "note notes comment comments nt remarks",
    CODES: "gesture gestures gaze",
}
_NAMES_OF_SPEECH = {"tx", "txt", "text", "transcript", "transcription", "orthography", "ortho", "utterance"}
_ID = re.compile(r"\S*\d")
_TONE = re.compile(r"[%!^]?[HL][-+*%!HL]*$|[0-4][p-]?$")
_CALL = re.compile(r"[A-Za-z]*\d{3,}")
_LABELS_THAT_TELL = 20


class Layer(NamedTuple):
    """A tier as the file has it, whatever it holds."""

    name: str
    texts: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    place: Callable[[int], Place]
    content: str = ""
    """What it holds in place of speech, if the file says."""
    type_name: str = ""
    participant: str = ""
    language: str = ""
    parent: str = ""
    covers_all_time: bool = False
    blank_is_silence: bool = True


def document_of(source: Source, layers: Sequence[Layer], reading: Reading) -> Document:
    """The tiers that the user named, or else those that hold a transcription."""
    layers = [layer for layer in layers if not layer.name.startswith(_REVIEW)]
    contents = list(map(_content, layers))
    if reading.tiers:
        chosen, notes = _named(source, layers, reading.tiers)
        reasons = ["not chosen"] * len(layers)
    else:
        (chosen, reasons), notes = _transcribed(layers, contents), []
    filled = [index for index, layer in enumerate(layers) if any(map(str.strip, layer.texts))]
    left_out = [f"`{layers[index].name}`: {reasons[index]}" for index in filled if index not in chosen]
    if filled and len(left_out) == len(filled) and not reading.tiers:
        cause = f"no tier seems to hold a transcription ({', '.join(left_out)[:400]})"
        raise ReadError(source.path, f"{cause}; choose one with --tier NAME")
    recording, numbering, tiers = Recording.of_file(source), Numbering(), []
    for index in chosen:
        layer = layers[index]
        owner = _owner(layer.participant or layer.name.removesuffix(_WORD_SUFFIX), recording)
        kind = IntervalTier if layer.blank_is_silence else Tier
        tiers.append(
            (WordTier if contents[index] in (_WORDS, _PHONES, POINTS) else kind)(
                source,
                layer.texts,
                numbering.ids(owner.label, len(layer.texts)),
                remembering(layer.place),
                starts=layer.starts,
                ends=layer.ends,
                speaker=owner.speaker,
                side=owner.side,
                name=layer.name,
                has_ids=False,
                covers_all_time=layer.covers_all_time,
            )
        )
    document = Document(source, tiers, notes=notes)
    document.left_out.update((TIER, each) for each in left_out)
    return document


def _owner(speaker: str, recording: Recording) -> Owner:
    if speaker[-1:] in ("A", "B") and _CALL.fullmatch(speaker[:-1]):
        return owner_named(speaker)
    if speaker in ("A", "B") and _CALL.fullmatch(recording.name):
        return owner_on(recording, speaker)
    return Owner(speaker.strip(), Side(recording))


def _named(source: Source, layers: Sequence[Layer], wanted: Sequence[str]) -> tuple[list[int], list[str]]:
    matches = {
        pattern: [index for index, layer in enumerate(layers) if layer.name == pattern]
        or [index for index, layer in enumerate(layers) if fnmatchcase(layer.name.lower(), pattern.lower())]
        for pattern in wanted
    }
    if not any(matches.values()):
        names = ", ".join(dict.fromkeys(f"`{layer.name}`" for layer in layers))[:400] or "none"
        raise ReadError(source.path, f"has no tier named `{'` or `'.join(wanted)}`; it has {names}")
    notes = [f"not every file has a tier named `{name}`" for name, found in matches.items() if not found]
    return sorted(set(chain.from_iterable(matches.values()))), notes


def _transcribed(layers: Sequence[Layer], contents: list[str]) -> tuple[list[int], list[str]]:
    """The tiers to read, and for each tier why it is not read."""
    speech = {layer.name: layer for layer, content in zip(layers, contents, strict=True) if not content}
    reasons = [content or _dependence(layer, speech) for layer, content in zip(layers, contents, strict=True)]
    filled = [any(map(str.strip, layer.texts)) for layer in layers]
    if all(reason for reason, used in zip(reasons, filled, strict=True) if used):
        # An aligner's file has its words and nothing longer.
        reasons = ["" if reason == _WORDS else reason for reason in reasons]
    # A blank parent only lends its times.
    lenders = {layer.parent for layer, used in zip(layers, filled, strict=True) if used}
    return [
        index
        for index, layer in enumerate(layers)
        if not reasons[index] and (filled[index] or (not layer.parent and layer.name not in lenders - {""}))
    ], reasons


def _dependence(layer: Layer, speech: dict[str, Layer]) -> str:
    """What hangs from a transcription is about it, unless it says that it is one too."""
    parent = speech.get(layer.parent) if layer.parent else None
    if parent is None or not any(map(str.strip, parent.texts)):
        return ""
    if layer.language and parent.language and layer.language != parent.language:
        return _TRANSLATION
    another_speaker = layer.participant and parent.participant and layer.participant != parent.participant
    if another_speaker or _NAMES_OF_SPEECH & _name_parts(layer.name):
        return ""
    return f"annotations of `{parent.name}`"


def _name_parts(name: str) -> set[str]:
    # What follows an `@` is a speaker's code, which could be any of these names.
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.partition("@")[0])
    # So could short capitals, such as `GE` and `NT`.
    return {part.lower() for part in re.findall(r"[^\W\d_]+", spaced) if len(part) > 2 or part.islower()}


def _content(layer: Layer) -> str:
    """What a tier holds in place of utterances of speech; nothing if it holds them."""
    if layer.content:
        return layer.content
    parts = _name_parts(layer.name) | _name_parts(layer.type_name) - {"note", "notes"}
    for content, names in _NAMES_OF_CONTENT.items():
        if not parts.isdisjoint(names.split()):
            return content
    filled = [index for index, text in enumerate(layer.texts[:400]) if text.strip()]
    labels = [layer.texts[index].strip() for index in filled]
    if not labels or 10 * sum(len(label.split(None, 1)) > 1 for label in labels) > len(labels):
        return ""
    for content, names in _NAMES_OF_UNITS.items():
        if not parts.isdisjoint(names.split()):
            return content
    is_named_for_ids = not parts.isdisjoint(("ref", "segnum"))
    if all(map(_ID.match, labels)) and (
        is_named_for_ids or (labels[1:] and not any(map(str.isdigit, labels)))
    ):
        return _IDS
    if "tobi" in parts and all(map(_TONE.match, labels)):
        return "an analysis"
    # A listener's `yeah`s are single words too, but they do not follow each other without a pause.
    joined = sum(layer.ends[a] >= layer.starts[b] for a, b in pairwise(filled))
    if len(labels) >= _LABELS_THAT_TELL and 2 * joined > len(labels):
        return _PHONES if 20 * sum(len(label) > 3 for label in labels) < len(labels) else _WORDS
    return ""


def lanes(document: Document, format: str) -> Iterator[tuple[Tier, str, list[Stretch]]]:
    """Each tier with its name and its labels in order. Labels that overlap go in further tiers."""
    require_times(document, format)
    for tier in document.tiers:
        found: list[list[Stretch]] = [[]]
        busy: list[tuple[int, int]] = []
        free = [0]
        for index in sorted(range(len(tier)), key=tier.starts.__getitem__):
            start, end = tier.starts[index], tier.ends[index]
            if end <= start:
                cause = f"the {format} format cannot hold a label that does not end after it starts"
                raise ContentError(f"{tier[index].where}: {cause}")
            while busy and busy[0][0] <= start:
                heappush(free, heappop(busy)[1])
            lane = heappop(free) if free else len(found)
            found += [[]] * (lane == len(found))
            found[lane].append((start, end, tier.texts[index].strip()))
            heappush(busy, (end, lane))
        suffix = _WORD_SUFFIX if isinstance(tier, WordTier) else ""
        name = tier.name or (tier.speaker or tier.recording or "speech") + suffix
        for stretches in found:
            yield tier, name, stretches


def unused_name(name: str, taken: Sequence[str] | set[str]) -> str:
    return next(each for each in chain([name], (f"{name}-{n}" for n in count(2))) if each not in taken)

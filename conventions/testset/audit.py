"""Whether a test set is apart from the training set, complete, and balanced."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, Unpack

from conventions.audio.folder import AudioFolder
from conventions.audio.pairing import AudioFinder
from conventions.scoring.out_of_vocabulary import OutOfVocabulary
from conventions.settings.options import Paths
from conventions.support.errors import ConfigError, ReadError, unknown_name
from conventions.support.terminal import counted
from conventions.testset.apart import BY_UTTERANCE, require_comparable
from conventions.testset.balance import Balance, balance_of, by_speaker, unknown_words
from conventions.testset.material import Material, require_columns
from conventions.testset.reader import SPEAKER_LIST, SetOptions, SetReader

Shareable = Literal["speakers", "sentences"]

_FIELDS = {"speakers": "overlap", "sentences": "shared_sentences"}
SHORTEST_SENTENCE = 4
"""Anyone may say `yeah` or `i don't know`, so sharing those leaks nothing."""


class Size(NamedTuple):
    files: int
    speakers: int
    utterances: int | None
    """None if only speakers are listed."""


class SharedSentence(NamedTuple):
    text: str
    train: list[str]
    test: list[str]


class Miscount(NamedTuple):
    what: str
    speaker: str | None
    expected: int
    found: int


class Audit(NamedTuple):
    """A field is None if the inputs do not allow that check, or it was not asked for."""

    train: Size | None
    test: Size
    overlap: list[str]
    """The speakers in both sets, sorted, as the test set spells them."""
    overlap_by_file: dict[str, list[str]]
    clean_speakers: list[str]
    """The training speakers who are not in the test set."""
    shared_sentences: list[SharedSentence] | None
    repeated_ids: list[str]
    miscounts: list[Miscount]
    missing_audio: list[str] | None
    out_of_vocabulary: OutOfVocabulary | None
    balance: Balance
    failures: list[str]
    """The names of the fields that hold a fault."""
    notes: list[str]

    def as_json(self) -> dict[str, object]:
        shared, unknown = self.shared_sentences, self.out_of_vocabulary
        return self._asdict() | {
            "train": self.train and self.train._asdict(),
            "test": self.test._asdict(),
            "shared_sentences": None if shared is None else [each._asdict() for each in shared],
            "miscounts": [each._asdict() for each in self.miscounts],
            "out_of_vocabulary": unknown and {"rate": unknown.rate} | unknown._asdict(),
            "balance": self.balance.as_json(),
        }


def audit_testset(
    train: Paths | None,
    test: Paths,
    *,
    allow: Collection[Shareable] = (),
    min_words: int = SHORTEST_SENTENCE,
    expect_speakers: int | None = None,
    expect_utterances: int | None = None,
    expect_each: int | None = None,
    **options: Unpack[SetOptions],
) -> Audit:
    """Each set is speaker lists, tables or transcripts. With no training set, the rest is still checked."""
    for unknown in set(allow).difference(_FIELDS):
        raise unknown_name("overlap to allow", unknown, _FIELDS)
    reader = SetReader(options)
    trained, tested = reader.read_training(train), reader.read(test)
    if train and "speakers" not in allow:
        for path in trained.unattributed + tested.unattributed:
            raise ReadError(
                path,
                f"does not say who speaks; {BY_UTTERANCE}, or use --format {SPEAKER_LIST} if it lists"
                " speakers, or --allow speakers to compare only its sentences",
            )
        require_comparable(trained, tested, reader.speaker_table)
    notes = reader.notes
    if not tested.entries and (expect_utterances or expect_each or "audio" in options):
        raise ConfigError("the test set lists only speakers, so its utterances and audio cannot be checked")
    has_text = [any(entry.text for entry in each.entries) for each in (trained, tested)]
    if "lexicon" in options and not has_text[1]:
        raise ConfigError("the test set has no text to look up in the lexicon")
    if train and not all(has_text) and "sentences" not in allow:
        if "speakers" in allow and not (trained.speakers.names and tested.speakers.names):
            raise ConfigError("the sets cannot be compared: one names no speaker, and one has no text")
        if any(has_text):
            notes.append(
                f"the {'test' if has_text[0] else 'training'} set has no text, so sentences are not compared"
            )
    if malformed := [entry.id for entry in trained.entries + tested.entries if entry.malformed]:
        notes.append(
            f"words in malformed markup are left out of {counted(len(malformed), 'utterance')}, such as"
            f" `{malformed[0]}`; `conventions check` finds them"
        )

    names, in_both, used = tested.speakers.names, set[str](), set[str]()
    for key, name in names.items():
        for other in trained.speakers.matches(key):
            in_both.add(key)
            used.add(other)
            if other != key:
                notes.append(f"`{name}` is taken to be `{trained.speakers.names[other]}` of the training set")
    grouped = by_speaker(tested.entries)
    said = {key: grouped.get(key, []) for key in names}
    counts = [
        ("speakers", None, expect_speakers, len(names)),
        ("utterances", None, expect_utterances, len(tested.entries)),
        *(("utterances", names[key], expect_each, len(said[key])) for key in sorted(said)),
    ]
    ids = Counter((entry.speaker, entry.id) for entry in tested.entries)
    audit = Audit(
        train=_size(trained) if train else None,
        test=_size(tested),
        overlap=sorted(names[key] for key in in_both),
        overlap_by_file={
            path: sorted(names[key] for key in keys & in_both)
            for path, keys in tested.files.items()
            if keys & in_both
        },
        clean_speakers=sorted(name for key, name in trained.speakers.names.items() if key not in used),
        shared_sentences=_shared_sentences(trained, tested, min_words) if all(has_text) else None,
        repeated_ids=sorted(name for (_, name), times in ids.items() if times > 1),
        miscounts=[
            Miscount(what, speaker, expected, found)
            for what, speaker, expected, found in counts
            if expected is not None and expected != found
        ],
        missing_audio=list(_missing_audio(tested, Path(options["audio"]))) if "audio" in options else None,
        out_of_vocabulary=unknown_words(tested.entries, tested.lexicon) if tested.lexicon else None,
        balance=balance_of(said, tested.speakers, *require_columns(tested, reader.wanted), tested.lexicon),
        failures=[],
        notes=list(dict.fromkeys(notes)),
    )
    faults = [field for name, field in _FIELDS.items() if name not in allow]
    faults += ["repeated_ids", "miscounts", "missing_audio"]
    return audit._replace(failures=[field for field in faults if getattr(audit, field)])


def _size(material: Material) -> Size:
    return Size(len(material.files), len(material.speakers.names), len(material.entries) or None)


def _shared_sentences(trained: Material, tested: Material, min_words: int) -> list[SharedSentence]:
    """The longest first, as they are the least likely to be chance."""
    found: dict[str, SharedSentence] = {}
    for entry in tested.entries:
        if len(entry.sentence.split()) >= max(min_words, 1):
            found.setdefault(entry.sentence, SharedSentence(entry.sentence, [], [])).test.append(entry.id)
    for entry in trained.entries:
        if entry.sentence in found:
            found[entry.sentence].train.append(entry.id)
    shared = [each for each in found.values() if each.train]
    return sorted(shared, key=lambda each: (-each.text.count(" "), each.text))


def _missing_audio(material: Material, audio: Path) -> Iterator[str]:
    """The recordings with no file, and of utterances that have no times, those with no file of their own."""
    finder, linked, missing = AudioFinder(audio), set[str](), dict[str, None]()
    for document in material.documents:
        tiers = [tier for tier in document.tiers if tier.timed or tier.media]
        for tier, pairing in finder.pair(document.with_tiers(tiers)):
            linked.update(tier.ids)
            if isinstance(pairing, ReadError):
                missing[tier.recording or tier.ids[0]] = None
    yield from missing
    if rest := [entry.id for entry in material.entries if entry.id not in linked]:
        library = AudioFolder(audio)
        yield from (name for name in rest if not _has_file(library, name, audio))


def _has_file(library: AudioFolder, name: str, near: Path) -> bool:
    return bool(library.find(name, near) or library.find(Path(name).stem, near))

"""Whether a test set is apart from the training set, complete, and balanced."""

from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, Unpack

from conventions.audio.pairing import AudioFinder, AudioFolder
from conventions.scoring.out_of_vocabulary import OutOfVocabulary
from conventions.settings.options import Paths
from conventions.support.errors import ConfigError, ReadError, unknown_name
from conventions.support.grouping import grouped
from conventions.support.terminal import counted
from conventions.testset.balance import Balance, balance_of, unknown_words
from conventions.testset.comparable import BY_UTTERANCE, require_comparable
from conventions.testset.dataset import Dataset
from conventions.testset.reader import SPEAKER_LIST, SetOptions, SetReader

Shareable = Literal["speakers", "sentences"]

_FIELDS = {"speakers": "overlap", "sentences": "shared_sentences"}
_NO_SPEAKER = (
    f"does not say who speaks; {BY_UTTERANCE}, or use --format {SPEAKER_LIST} if it lists speakers,"
    " or --allow speakers to compare only its sentences"
)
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
    """What `audit_testset` found. A field is None if that check was not asked for, or not possible."""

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
    """Check that a test set is apart from the training set, complete and balanced.

    `train`, which may be None, and `test` are speaker lists, tables or transcripts. They may share what
    `allow` names, and sentences under `min_words`. `expect_speakers`, `expect_utterances` and `expect_each`
    (utterances a speaker) are the test set's intended sizes. Returns an `Audit`, with no `failures` if the
    set passes. Raises `ReadError` for a bad file, and `ConfigError` for a check that the inputs do not allow.
    """
    for unknown in set(allow).difference(_FIELDS):
        raise unknown_name("overlap to allow", unknown, _FIELDS)
    reader = SetReader(options)
    trained, tested = reader.read(train, is_training=True) if train else Dataset(), reader.read(test)
    notes, names = reader.notes, tested.speakers.names
    if train and "speakers" not in allow:
        for path in trained.unattributed | tested.unattributed:
            raise ReadError(path, _NO_SPEAKER)
        require_comparable(trained, tested, reader.speaker_table)
    if not tested.items and (expect_utterances or expect_each or "audio" in options):
        raise ConfigError("the test set lists only speakers, so its utterances and audio cannot be checked")
    if "lexicon" in options and not tested.has_text:
        raise ConfigError("the test set has no text to look up in the lexicon")
    textless = [name for name, each in (("training", trained), ("test", tested)) if not each.has_text]
    if train and textless and "sentences" not in allow:
        if "speakers" in allow and not (trained.speakers.names and names):
            raise ConfigError("the sets cannot be compared: one names no speaker, and one has no text")
        if len(textless) == 1:
            notes.append(f"the {textless[0]} set has no text, so sentences are not compared")
    if malformed := [item.id for item in trained.items + tested.items if item.malformed]:
        notes.append(
            f"words in malformed markup are left out of {counted(len(malformed), 'utterance')}, such as"
            f" `{malformed[0]}`; `conventions check` finds them"
        )

    matches = [(key, other) for key in names for other in trained.speakers.matches(key)]
    for key, other in matches:
        if other != key:
            notes.append(
                f"`{names[key]}` is taken to be `{trained.speakers.names[other]}` of the training set"
            )
    in_both, matched = {key for key, _ in matches}, {other for _, other in matches}
    by_file = {path: sorted(names[key] for key in keys & in_both) for path, keys in tested.files.items()}
    by_speaker = grouped(tested.items, lambda item: item.speaker)
    said = {key: by_speaker.get(key, []) for key in names}
    counts = [
        ("speakers", None, expect_speakers, len(names)),
        ("utterances", None, expect_utterances, len(tested.items)),
        *(("utterances", names[key], expect_each, len(said[key])) for key in sorted(said)),
    ]
    ids = Counter((item.speaker, item.id) for item in tested.items)
    audit = Audit(
        train=_size(trained) if train else None,
        test=_size(tested),
        overlap=sorted(names[key] for key in in_both),
        overlap_by_file={path: overlap for path, overlap in by_file.items() if overlap},
        clean_speakers=sorted(name for key, name in trained.speakers.names.items() if key not in matched),
        shared_sentences=None if textless else _shared_sentences(trained, tested, min_words),
        repeated_ids=sorted(name for (_, name), times in ids.items() if times > 1),
        miscounts=[each for each in map(Miscount._make, counts) if each.expected not in (None, each.found)],
        missing_audio=list(_missing_audio(tested, Path(options["audio"]))) if "audio" in options else None,
        out_of_vocabulary=unknown_words(tested.items, tested.lexicon) if tested.lexicon else None,
        balance=balance_of(said, tested, reader.columns),
        failures=[],
        notes=list(dict.fromkeys(notes)),
    )
    faults = [field for name, field in _FIELDS.items() if name not in allow]
    faults += ["repeated_ids", "miscounts", "missing_audio"]
    return audit._replace(failures=[field for field in faults if getattr(audit, field)])


def _size(dataset: Dataset) -> Size:
    return Size(len(dataset.files), len(dataset.speakers.names), len(dataset.items) or None)


def _shared_sentences(trained: Dataset, tested: Dataset, min_words: int) -> list[SharedSentence]:
    """The longest first, as they are the least likely to be chance."""
    ours, theirs = (grouped(each.items, lambda item: item.sentence) for each in (tested, trained))
    shared = [
        SharedSentence(text, [item.id for item in theirs[text]], [item.id for item in ours[text]])
        for text in ours.keys() & theirs.keys()
        if len(text.split()) >= max(min_words, 1)
    ]
    return sorted(shared, key=lambda each: (-each.text.count(" "), each.text))


def _missing_audio(dataset: Dataset, audio: Path) -> Iterator[str]:
    """The recordings with no file, and of utterances that have no times, those with no file of their own."""
    finder, linked, missing = AudioFinder(audio), set[str](), dict[str, None]()
    for document in dataset.documents:
        tiers = [tier for tier in document.tiers if tier.timed or tier.media]
        for tier, pairing in finder.pair(document.with_tiers(tiers)):
            linked.update(tier.ids)
            if isinstance(pairing, ReadError):
                name = dataset.recording_names.get(tier.side.recording, tier.recording)
                missing[name or tier.ids[0]] = None
    yield from missing
    if rest := [item.id for item in dataset.items if item.start is None and item.id not in linked]:
        find = AudioFolder(audio).find
        yield from (name for name in rest if not (find(name, audio) or find(Path(name).stem, audio)))

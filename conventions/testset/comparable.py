"""Refusing two sets whose speakers could be the same without that showing."""

import re

from conventions.io.cells import label_key
from conventions.support.errors import ConfigError, ReadError
from conventions.support.terminal import counted
from conventions.testset.dataset import Dataset
from conventions.testset.facts import PERSON, FactTable

BY_UTTERANCE = "give each id's speaker with --utterance-table"


def require_comparable(one: Dataset, other: Dataset, speaker_table: FactTable) -> None:
    """Raise a `ConventionsError` that says why the names of two sets' speakers cannot be compared."""
    for dataset, rest in ((one, other), (other, one)):
        _refuse_other_names(dataset, rest)
        for word, path in dataset.headings.items():
            if rest.speakers.matches(word) and not dataset.speakers.matches(word):
                raise ReadError(
                    path,
                    f"`{word}` looks like part of a heading here, but is a speaker of the other set;"
                    " put it on a line of its own, or put `#` before the heading",
                )
        for label, person in dataset.people.items():
            is_bare = rest.speakers.matches(label) and PERSON not in rest.speakers.get(label)
            if is_bare and not rest.speakers.matches(person):
                raise ConfigError(
                    f"one set says that `{label}` is `{person}`, and the other has `{label}` with no person;"
                    " give the people of both with --speaker-table"
                )
    if people := speaker_table.people():
        unknown = sorted(label for label in one.unlisted | other.unlisted if label_key(label) not in people)
        if unknown:
            raise ConfigError(
                f"the speaker table says who each speaker is, but lacks {counted(len(unknown), 'speaker')},"
                f" such as `{unknown[0]}`, who could be in both sets; add a row for each, with an empty"
                " `person` for one who has no other name"
            )


def _refuse_other_names(dataset: Dataset, listed: Dataset) -> None:
    """A list may name the recordings or utterances of a set, in place of its speakers."""
    for item in () if listed.items else dataset.items:
        if item.speaker in dataset.speakers.names and not listed.speakers.matches(item.speaker):
            starts = (item.id[: part.end()] for part in re.finditer(r"[^\W_]+", item.id))
            for name in filter(None, (item.side.recording.name, *starts)):
                if listed.speakers.matches(name):
                    speaker = dataset.speakers.names[item.speaker]
                    raise ConfigError(
                        f"`{name}` is listed as a speaker, but the speaker of `{item.id}` is `{speaker}`;"
                        f" list speakers as the transcripts name them, or {BY_UTTERANCE}"
                    )

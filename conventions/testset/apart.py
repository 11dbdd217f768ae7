"""Refusing two sets whose speakers could be the same without that showing."""

import re

from conventions.io.cells import label_key
from conventions.support.errors import ConfigError, ReadError
from conventions.support.terminal import counted
from conventions.testset.facts import PERSON, FactTable
from conventions.testset.material import Material

BY_UTTERANCE = "give each id's speaker with --utterance-table"


def require_comparable(one: Material, other: Material, speaker_table: FactTable) -> None:
    """Raise a `ConventionsError` that says why the names of two sets' speakers cannot be compared."""
    for material, rest in ((one, other), (other, one)):
        _refuse_other_names(material, rest)
        for word, path in material.headings.items():
            if rest.speakers.matches(word) and not material.speakers.matches(word):
                raise ReadError(
                    path,
                    f"`{word}` looks like part of a heading here, but is a speaker of the other set;"
                    " put it on a line of its own, or put `#` before the heading",
                )
        for label, person in material.people.items():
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


def _refuse_other_names(material: Material, listed: Material) -> None:
    """A list may name the recordings or utterances of a set, in place of its speakers."""
    for entry in () if listed.entries else material.entries:
        if entry.speaker in material.speakers.names and not listed.speakers.matches(entry.speaker):
            starts = (entry.id[: part.end()] for part in re.finditer(r"[^\W_]+", entry.id))
            for name in filter(None, (entry.recording, *starts)):
                if listed.speakers.matches(name):
                    speaker = material.speakers.names[entry.speaker]
                    raise ConfigError(
                        f"`{name}` is listed as a speaker, but the speaker of `{entry.id}` is `{speaker}`;"
                        f" list speakers as the transcripts name them, or {BY_UTTERANCE}"
                    )

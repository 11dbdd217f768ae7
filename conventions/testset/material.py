"""The speakers and utterances of a training set, a test set or a pool."""

from typing import NamedTuple

from conventions.markup.lexicon import Lexicon
from conventions.model.document import Document
from conventions.support.errors import ConfigError
from conventions.testset.facts import Facts, FactTable, Wanted


class Entry(NamedTuple):
    """An utterance, or a sentence that is yet to be recorded."""

    id: str
    speaker: str
    facts: Facts
    text: str = ""
    sentence: str = ""
    """The normalized words."""
    malformed: bool = False
    recording: str = ""
    channel: str = ""
    start: int | None = None
    end: int | None = None


class Material:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.speakers = FactTable()
        self.files: dict[str, set[str]] = {}
        """The keys of each file's speakers."""
        self.unattributed: list[str] = []
        """The files with words that no named speaker says."""
        self.unlisted: set[str] = set()
        """The speakers that the speaker table lacks."""
        self.people: dict[str, str] = {}
        """The person behind each label that is not the person's name."""
        self.headings: dict[str, str] = {}
        """The words of lists that were not taken for speakers, each with its file."""
        self.documents: list[Document] = []
        self.conventions: set[str] = set()
        self.lexicon: Lexicon | None = None


def require_columns(material: Material, wanted: Wanted) -> tuple[list[str], list[str]]:
    """The measures and groups that the material has. One that the user named must be there."""
    present = {name for entry in material.entries for name in entry.facts}
    present.update(name for speaker in material.speakers.names for name in material.speakers.get(speaker))
    for name in (*wanted.measures[1:], *wanted.groups[1:]):
        if name not in present:
            raise ConfigError(f"no table gives a `{name}` for these speakers or utterances")
    return [n for n in wanted.measures if n in present], [n for n in wanted.groups if n in present]

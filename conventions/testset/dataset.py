"""The speakers and utterances of a training set, a test set or a pool."""

from typing import NamedTuple

from conventions.markup.lexicon import Lexicon
from conventions.model.document import Document
from conventions.model.identity import Recording, Side
from conventions.testset.facts import Facts, FactTable


class Item(NamedTuple):
    """An utterance, or a sentence that is yet to be recorded. With no id, it only names a speaker."""

    id: str
    speaker: str
    facts: Facts
    text: str = ""
    sentence: str = ""
    """The normalized words."""
    malformed: bool = False
    side: Side = Side(Recording(""))
    start: int | None = None
    end: int | None = None
    has_own_id: bool = True

    @property
    def words(self) -> list[str]:
        return self.sentence.split()


class Dataset:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.speakers = FactTable()
        self.recording_names: dict[Recording, str] = {}
        self.files: dict[str, set[str]] = {}
        """The keys of each file's speakers."""
        self.unattributed: dict[str, None] = {}
        """The files with words that no named speaker says."""
        self.unlisted: set[str] = set()
        """The speakers that the speaker table lacks."""
        self.people: dict[str, str] = {}
        """The person behind each label that is not the person's name."""
        self.headings: dict[str, str] = {}
        """The words of lists that were not taken for speakers, each with its file."""
        self.documents: list[Document] = []
        """Kept only where their audio is to be found."""
        self.conventions: set[str] = set()
        self.lexicon: Lexicon | None = None

    @property
    def has_text(self) -> bool:
        return any(item.text for item in self.items)

    @property
    def fact_names(self) -> set[str]:
        of_speakers = map(self.speakers.get, self.speakers.names)
        return set[str]().union(*of_speakers, *(item.facts for item in self.items))

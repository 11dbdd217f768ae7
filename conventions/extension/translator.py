"""What a translator plugin provides."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from conventions.extension.convention import Convention
from conventions.model.document import Document
from conventions.model.source import Span
from conventions.model.tier import Utterance
from conventions.support.errors import location


class Loss(NamedTuple):
    """Something that a translation dropped, or had to guess."""

    kind: str
    """A plural under which to count it, such as `comments`."""
    message: str
    utterance: Utterance
    """In the original."""
    characters: Span
    review: bool
    """Whether a person must look at the place. If not, the target convention just has no room for it."""

    @property
    def where(self) -> str:
        """The place as `path:line:column`."""
        source = self.utterance.tier.source
        return location(source.path, *source.position(self.utterance.place.locate(self.characters)[0]))


class Translation(NamedTuple):
    """One utterance's text in the target convention."""

    text: str
    losses: Sequence[Loss] = ()
    origins: Sequence[Span] = ()
    """For each token of `text`, the characters of the original that it came from, if they are known."""


class Translator:
    """Translates the utterances of one document, which it may study first."""

    plugin_kind: ClassVar[str] = "translator"
    name: ClassVar[str]
    """The two markups, as `SOURCE-to-TARGET`."""

    def __init__(self, source: Convention, target: Convention, document: Document) -> None:
        self.source, self.target, self.document = source, target, document

    def translate(self, utterance: Utterance) -> Translation:
        raise NotImplementedError

"""Reshaping a document's rows to suit a writer."""

from collections.abc import Callable, Iterable, Sequence
from itertools import compress

from conventions.model.document import Document
from conventions.model.forms import is_silence
from conventions.model.tier import Tier, WordTier
from conventions.model.time import SECOND
from conventions.support.errors import ContentError

PAUSE = SECOND
_LONGEST_UTTERANCE = 15 * SECOND


def without_blanks(document: Document, applies: Callable[[Tier], bool]) -> Document:
    """Leaves out the utterances with no text, on the tiers to which that applies."""

    def rows_of(tier: Tier) -> Sequence[int]:
        rows = range(len(tier))
        return list(compress(rows, map(str.strip, tier.texts))) if applies(tier) else rows

    return only_rows(document, rows_of)


def only_rows(document: Document, rows_of: Callable[[Tier], Sequence[int]]) -> Document:
    """The document with only these rows of each tier."""
    kept = list(map(rows_of, document.tiers))
    if sum(map(len, kept)) == sum(map(len, document.tiers)):
        return document
    other = document.with_tiers([tier.only(rows) for tier, rows in zip(document.tiers, kept, strict=True)])
    if document.order is not None:
        moved = [{row: index for index, row in enumerate(rows)} for rows in kept]
        other.order = [(tier, moved[tier][row]) for tier, row in document.order if row in moved[tier]]
    return other


def with_utterances(document: Document) -> Document:
    """Tiers of timed words become utterances, which end at pauses."""
    tiers = [_joined(tier) if isinstance(tier, WordTier) else tier for tier in document.tiers]
    return document.with_tiers(tiers, order=None)


def _joined(tier: WordTier) -> Tier:
    spoken = compress(range(len(tier)), map(str.strip, tier.texts))
    words = tier.only(sorted(spoken, key=tier.starts.__getitem__))
    groups: list[list[int]] = []
    ends: list[int] = []
    for row, (start, end) in enumerate(zip(words.starts, words.ends, strict=True)):
        is_long = groups and end - words.starts[groups[-1][0]] > _LONGEST_UTTERANCE and start >= ends[-1]
        if not groups or start - ends[-1] >= PAUSE or is_long:
            groups.append([])
            ends.append(end)
        groups[-1].append(row)
        ends[-1] = max(ends[-1], end)
    ids = tier.ids[: len(groups)]
    joined = Tier(
        tier.source,
        [" ".join(words.texts[row].strip() for row in rows) for rows in groups],
        ids,
        lambda index: words.place(groups[index][0]),
        starts=[words.starts[rows[0]] for rows in groups],
        ends=ends,
        speaker=tier.speaker,
        side=tier.side,
        has_ids=False,
        media=tier.media,
        read_words=lambda: words.changed(
            ids=[name for name, rows in zip(ids, groups, strict=True) for _ in rows]
        ),
    )
    joined.forms = tier.forms
    return joined


def by_recording(documents: Iterable[Document]) -> dict[str, Document]:
    """A document for each recording, whichever files its tiers came from."""
    parts: dict[str, tuple[Document, list[Tier]]] = {}
    for document in documents:
        for tier in document.tiers:
            parts.setdefault(tier.recording or document.source.name, (document, []))[1].append(tier)
    return {
        name: first if tiers == list(first.tiers) else Document(first.source, tiers)
        for name, (first, tiers) in parts.items()
    }


def require_current_words(document: Document) -> None:
    """Word times that are for other words would put those words in the output."""
    for tier in document.tiers:
        words = tier.words
        if words is None:
            continue
        tier.forms.learn(set(words.texts))
        silences = tier.tokens_where(is_silence)
        timed = [text for text in words.texts if text not in silences]
        if timed != [token for token in tier.all_tokens if token not in silences]:
            stale = next((each for each in tier if each.word_rows() is None), tier[len(tier) - 1])
            cause = f"{words.source.path.name} has other words here; `conventions check` says which"
            raise ContentError(f"{stale.where}: {cause}")

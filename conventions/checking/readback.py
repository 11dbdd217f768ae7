"""A fix never changes how the container is read: the edited file must give the same utterances.

Removing a comma can turn the tag after it into the row's label, or a turn's label into words. No format
knows all such cases, so the edited text is read again and compared.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate

from conventions.model.document import Document
from conventions.model.findings import Fix, Intent
from conventions.model.source import Edit, Source
from conventions.model.tier import Utterance, WordTier
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ReadError

_Groups = dict[int, list[Fix]]
"""Fixes, by the place of their utterance in the file's order."""


def compatible(fixes: Iterable[Fix]) -> list[Fix]:
    """Those that touch no narrower one, and so can be made together.

    A stray character must go before the fix for its token can match it.
    """
    chosen: list[Fix] = []
    taken: set[int] = set()
    for each in sorted(fixes, key=lambda fix: sum(edit.end - edit.start for edit in fix.edits)):
        touched = {offset for start, end, _ in each.edits for offset in range(start, max(end, start + 1))}
        if taken.isdisjoint(touched):
            chosen.append(each)
            taken |= touched
    return chosen


def shift(edits: Sequence[Edit]) -> Callable[[int], int]:
    """The function from an offset to its offset after these edits, which are in order."""
    ends = [edit.end for edit in edits]
    growth = list(accumulate((len(text) - (end - start) for start, end, text in edits), initial=0))
    return lambda offset: offset + growth[bisect_right(ends, offset)]


def edits_of(fixes: Iterable[Fix]) -> list[Edit]:
    return sorted(edit for each in fixes for edit in each.edits)


class ReadBack:
    """Tries fixes on one transcript."""

    def __init__(self, transcript: Transcript, workspace: Workspace) -> None:
        self._transcript, self._workspace = transcript, workspace
        self._utterances = list(transcript.document)

    def sift(self, fixes: Sequence[Fix]) -> tuple[list[Fix], Transcript]:
        """The compatible fixes that change only what they mean to, and the transcript with them made.

        All are tried at once. Where an utterance comes back wrong, its fixes are tried in halves, for all
        such utterances together, so the file is read only a few times however many are refused.
        """
        rows = {each.place.text[0]: row for row, each in enumerate(self._utterances)}
        waiting: dict[int, list[list[Fix]]] = {}
        for fix in fixes:
            waiting.setdefault(rows.get(fix.intent.utterance, -1), [[]])[0].append(fix)
        kept: _Groups = {}
        after: Transcript | None = self._transcript
        while waiting:
            tried = {row: groups.pop() for row, groups in waiting.items()}
            after, wrong = self._try(kept | {row: kept.get(row, []) + each for row, each in tried.items()})
            if wrong and wrong.isdisjoint(tried):
                # No one utterance is to blame, as when the file would be taken for another format.
                wrong, waiting = set(tried), {}
            for row, group in tried.items():
                if row not in wrong:
                    kept.setdefault(row, []).extend(group)
                elif len(group) > 1 and waiting:
                    waiting[row] += group[len(group) // 2 :], group[: len(group) // 2]
            waiting = {row: groups for row, groups in waiting.items() if groups}
            after = None if wrong else after
        if after is None:
            after, wrong = self._try(kept)
            if wrong or after is None:
                return [], self._transcript
        return [fix for group in kept.values() for fix in group], after

    def _try(self, groups: _Groups) -> tuple[Transcript | None, set[int]]:
        """The transcript with these fixes, and the rows that are not as intended; -1 for the whole file."""
        edits = edits_of(fix for group in groups.values() for fix in group)
        if not (after := self._reopened(self._transcript.document.source.edited(edits))):
            return None, {-1}
        moves_times = any(fix.intent.field == "times" for group in groups.values() for fix in group)
        pairs = enumerate(zip(self._utterances, self._successors(after.document, edits), strict=True))
        return after, {
            row
            for row, (old, new) in pairs
            if not self._is_as_intended(old, new, [fix.intent for fix in groups.get(row, ())], moves_times)
        }

    def _successors(self, after: Document, edits: Sequence[Edit]) -> list[list[Utterance]]:
        """For each utterance, those that now stand in its place."""
        utterances = list(after)
        if len(utterances) == len(self._utterances):
            return [[each] for each in utterances]
        moved = shift(edits)
        starts = sorted((moved(each.place.record[0]), row) for row, each in enumerate(self._utterances))
        successors: list[list[Utterance]] = [[] for _ in starts]
        for each in utterances:
            passed = bisect_right(starts, each.place.record[0], key=lambda start: start[0])
            successors[starts[max(passed - 1, 0)][1]].append(each)
        return successors

    def _is_as_intended(
        self, old: Utterance, new: list[Utterance], intents: list[Intent], moves_times: bool
    ) -> bool:
        # A row of a word tier holds one word, so two words become two rows that share its time.
        if not new or (len(new) > 1 and not (intents and isinstance(old.tier, WordTier))):
            return False
        changes = [intent.change for intent in intents if intent.field == "text"]
        intended = Source(old.tier.source.path, old.text).edited(changes).text if changes else old.text
        text = " ".join([each.text for each in new])
        if text != intended and text.split() != intended.split():
            return False
        # Together, fixes may start the text with what each alone does not, such as a formula's `=`.
        first = intended.lstrip()[:1]
        is_new_start = len(changes) > 1 and not first.isalnum() and first != old.text.lstrip()[:1]
        if is_new_start and not self._transcript.format.replace_text(old, (0, len(old.text)), intended):
            return False
        if not moves_times and (old.start, old.end) != (new[0].start, new[-1].end):
            return False
        if any(intent.field == "id" for intent in intents):
            return True
        return all(_labels(each) == _labels(old) for each in new)

    def _reopened(self, edited: Source) -> Transcript | None:
        """The file as the next run would read it. None if in another format, in doubt, or not at all."""
        before = self._transcript
        try:
            if before.format.name not in self._workspace.registry.formats:
                # A string of utterances has no container.
                return before.reread([edited])
            reading = before.reading._replace(unsaved={**before.reading.unsaved, edited.path: edited})
            after = self._workspace.read(edited, reading)
        except ReadError:
            return None
        if after.format is not before.format or len(after.document.doubts) > len(before.document.doubts):
            return None
        return after.in_convention(before.convention)._replace(is_chosen=before.is_chosen)


def _labels(utterance: Utterance) -> tuple[object, ...]:
    """All that the container says of an utterance, but for its text and times."""
    tier, index = utterance.tier, utterance.index
    extras = {name: column[index] for name, column in tier.extras.items() if column[index] not in ("", None)}
    name = tier.ids[index] if tier.has_ids else None
    return name, tier.speaker, tier.recording, tier.channel, tier.name, tier.media, extras

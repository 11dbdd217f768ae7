"""An edited file's changes as a unified diff. difflib's would take quadratic time on many changes."""

from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import NamedTuple

from conventions.model.source import Source


class ChangedLines(NamedTuple):
    """The numbers of some old lines, and of the new ones in their place."""

    old: range
    new: range


def diff(source: Source) -> str:
    """An edited source's changes, with one line of context. It is empty if there are none."""
    before, after = (StringIO(text, newline="").readlines() for text in (source.unedited, source.text))
    hunks: list[list[ChangedLines]] = []
    for change in changed_lines(before, after):
        if hunks and change.old.start - hunks[-1][-1].old.stop <= 2:
            hunks[-1].append(change)
        else:
            hunks.append([change])
    # For `patch`, a tab ends a name that has a space.
    name = source.path.as_posix() + "\t" * (" " in str(source.path))
    lines = [f"--- {name}\n", f"+++ {name}\n"] if hunks else []
    lines += (line for hunk in hunks for line in _hunk_lines(hunk, before, after))
    return "".join(
        line if line[-1] in "\r\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def changed_lines(before: list[str], after: list[str]) -> list[ChangedLines]:
    """The runs of lines that differ, in order. No two touch."""
    runs: list[ChangedLines] = []
    for change in _changes(before, after):
        if runs and change.old.start == runs[-1].old.stop:
            change = ChangedLines(*(range(a.start, b.stop) for a, b in zip(runs.pop(), change, strict=True)))
        runs.append(change)
    return runs


def _changes(before: list[str], after: list[str]) -> Iterator[ChangedLines]:
    from rapidfuzz.distance import Levenshtein

    anchors = [(-1, -1), *_anchors(before, after), (len(before), len(after))]
    for (old, new), (next_old, next_new) in pairwise(anchors):
        olds, news = range(old + 1, next_old), range(new + 1, next_new)
        if not (olds or news):
            continue
        for step in Levenshtein.opcodes(before[old + 1 : next_old], after[new + 1 : next_new]):
            if step.tag != "equal":
                yield ChangedLines(olds[step.src_start : step.src_end], news[step.dest_start : step.dest_end])


def _anchors(before: list[str], after: list[str]) -> Iterator[tuple[int, int]]:
    """The lines that stand once in each, in order. They cut the work into small parts."""
    in_before, in_after = Counter(before), Counter(after)
    places = {line: at for at, line in enumerate(after) if in_after[line] == in_before[line] == 1}
    last = -1
    for old, line in enumerate(before):
        if (new := places.get(line, -1)) > last:
            yield old, (last := new)


def _hunk_lines(changes: list[ChangedLines], before: list[str], after: list[str]) -> Iterator[str]:
    first, last = changes[0], changes[-1]
    lead, trail = min(1, first.old.start), min(1, len(before) - last.old.stop)
    old, new = (range(a.start - lead, b.stop + trail) for a, b in zip(first, last, strict=True))
    yield f"@@ -{_extent(old)} +{_extent(new)} @@\n"
    done = old.start
    for change in changes:
        yield from (f" {line}" for line in before[done : change.old.start])
        yield from (f"-{before[number]}" for number in change.old)
        yield from (f"+{after[number]}" for number in change.new)
        done = change.old.stop
    yield from (f" {line}" for line in before[done : old.stop])


def _extent(lines: range) -> str:
    return str(lines.stop) if len(lines) == 1 else f"{lines.start + bool(lines)},{len(lines)}"

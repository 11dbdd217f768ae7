"""Copies of Praat and ELAN files with their findings as one more tier, to step through while listening."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from conventions.checking.run import FileResult
from conventions.errors import ReadError, WriteError
from conventions.model.findings import Finding
from conventions.model.time import SECOND, microseconds
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.terminal import printable
from conventions.writing import refuse_to_overwrite, write_bytes

TIER_NAME = "conventions-review"

_SHORTEST = SECOND // 100
_MOST_LABELS = 20


def is_review_copy(file: str) -> bool:
    return _seal(Path(file)).exists()


def _seal(copy: Path) -> Path:
    return copy.with_name(f".{copy.name}.sha256")


def with_review_copies(
    results: Iterable[FileResult], workspace: Workspace, paths: Sequence[str], folder: Path
) -> Iterator[FileResult]:
    """Passes results on, copying each file to `folder` as it lies below the paths that were checked."""
    roots = [os.path.abspath(path if os.path.isdir(path) else os.path.dirname(path)) for path in paths]
    for result in results:
        if result.error:
            yield result
            continue
        copy = folder / os.path.relpath(result.path, os.path.commonpath(roots))
        try:
            copied = write_review_copy(workspace.open(result.path), result.findings, copy)
        except (ReadError, WriteError) as error:
            yield from (result, FileResult(result.path, error=error))
            continue
        note = f"review copies are in {folder}" if copied else "only files with tiers get a review copy"
        yield result._replace(notes=[*result.notes, note])


def write_review_copy(transcript: Transcript, findings: Sequence[Finding], copy: Path) -> bool:
    """False if the format has no tiers. An earlier copy is replaced, unless someone has edited it."""
    document = transcript.document
    edits = transcript.format.add_tier(document, TIER_NAME, review_spans(findings))
    if not edits:
        return False
    content = document.source.edited(edits).encode()
    refuse_to_overwrite(copy, [document.path])
    if os.path.lexists(copy) and not _is_as_written(copy):
        raise WriteError(f"{copy}: not replaced, since it may hold someone's work; move or delete it")
    # If this fails, so does the writing, with a better message.
    with suppress(OSError):
        copy.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(copy, content)
    write_bytes(_seal(copy), _digest(content))
    return True


def _is_as_written(copy: Path) -> bool:
    try:
        return _seal(copy).read_bytes() == _digest(copy.read_bytes())
    except OSError:
        return False


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest().encode()


def review_spans(findings: Sequence[Finding]) -> list[tuple[int, int, str]]:
    """Intervals that do not overlap, each labelled with all the findings of its time."""
    opening: dict[int, list[int]] = {}
    closing: dict[int, list[int]] = {}
    for index, finding in enumerate(findings):
        start, end = sorted(microseconds(time or 0) for time in (finding.start, finding.end))
        if start == end:
            start, end = (start - _SHORTEST, end) if start >= _SHORTEST else (start, end + _SHORTEST)
        opening.setdefault(start, []).append(index)
        closing.setdefault(end, []).append(index)
    spans = []
    current: dict[int, str] = {}
    for start, end in pairwise(sorted({*opening, *closing})):
        for index in closing.get(start, ()):
            del current[index]
        current.update({index: _label(findings[index]) for index in opening.get(start, ())})
        labels = [label for label, _ in zip(current.values(), range(_MOST_LABELS), strict=False)]
        if more := len(current) - len(labels):
            labels.append(f"and {more:,} more")
        if labels:
            spans.append((start, end, " | ".join(labels)))
    return spans


def _label(finding: Finding) -> str:
    replacement = finding.fix.replacement if finding.fix else ""
    fix = f"; write `{replacement}`" if replacement and f"`{replacement}`" not in finding.message else ""
    return printable(f"{finding.tier or finding.speaker}: {finding.message}{fix} ({finding.rule})")

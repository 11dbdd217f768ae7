"""Opening the reference and what is scored against it."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.settings.discovery import STANDARD_INPUT
from conventions.settings.options import PathName
from conventions.settings.transcript import Transcript
from conventions.settings.workspace import Workspace
from conventions.support.errors import ContentError, ConventionsError


def read_reference(workspace: Workspace, paths: list[PathName], others: list[PathName]) -> TranscriptSet:
    """The transcripts under `paths`, which `others` will be scored against.

    Raises `ReadError` for a file that cannot be read, and `ContentError` if there is no utterance.
    """
    if (paths + others).count(STANDARD_INPUT) > 1:
        raise ConventionsError("standard input can be only one of the transcripts")
    files = workspace.find(paths).require_no_guess()
    if not len(reference := TranscriptSet(list(map(workspace.open, files)), files.left_out)):
        raise ContentError(f"{', '.join(map(str, paths))}: the reference has no utterances")
    return reference


def read_systems(
    workspace: Workspace, paths: list[PathName], open_file: Callable[[str], Transcript]
) -> Iterator[tuple[str, TranscriptSet]]:
    """A name and the transcripts for each path. The name is the file's, unless another path shares that."""
    given = [os.fspath(path) for path in paths]
    names = ["stdin" if path == STANDARD_INPUT else Path(path).name or path for path in given]
    shared, seen = Counter(names), Counter[str]()
    for path, name in zip(given, names, strict=True):
        seen[path] += 1
        again = f" ({seen[path]})" if seen[path] > 1 else ""
        files = workspace.find(path).require_no_guess()
        transcripts = TranscriptSet(list(map(open_file, files)), files.left_out)
        yield (name if shared[name] == 1 else path + again), transcripts

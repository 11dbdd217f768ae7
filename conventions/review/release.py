"""The offline page for reviewing a release: its statistics, its findings, and a baseline to save."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from conventions.checking.baseline.file import VERSION, Baseline, order
from conventions.checking.checker import Checker
from conventions.corpus.stats import Stats
from conventions.io.outputs import refuse_inputs
from conventions.review.checked import CheckedFiles, without_baseline
from conventions.review.files import FilePart
from conventions.review.page import write_page
from conventions.review.paths import PathShortener, way_to
from conventions.review.rows import FindingRow, is_acoustic
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ConventionsError
from conventions.support.grouping import grouped
from conventions.support.inputs import add_inputs, recording_inputs
from conventions.support.terminal import counted, printable

CLIP_MEGABYTES = 20


class Report(NamedTuple):
    stats: Stats
    findings: int
    accepted: int
    """How many of the findings a baseline already accepts."""
    errors: list[ConventionsError]
    """The transcripts and recordings that could not be read. The page names them too."""
    notes: list[str]


@recording_inputs()
def report(
    paths: Paths,
    output: PathName,
    *,
    clip_megabytes: float = CLIP_MEGABYTES,
    force: bool = False,
    **options: Unpack[Options],
) -> Report:
    """Write an HTML page of the figures and findings of `paths`, with up to `clip_megabytes` of audio.

    Returns a `Report`, whose `errors` name the unreadable files. Raises `ReadError` if all are unreadable,
    and `WriteError` if `output` is an input or, unless `force`, a file other than one of these pages.
    """
    if not clip_megabytes >= 0:
        raise ConfigError(f"--clip-megabytes is {clip_megabytes}, but should be 0 or more")
    paths, named = as_paths(paths), options.get("baseline")
    checker = Checker(Workspace(without_baseline(options)))
    files = checker.workspace.find(paths)
    add_inputs([*files, named] if named else files)
    refuse_inputs([Path(output)])

    checked = CheckedFiles(checker, paths, files, options)
    rows = [row for part in checked.parts for row in part.rows]
    checked.notes += _add_clips(rows, clip_megabytes)
    shortened = PathShortener([*paths, *checked.baseline_paths, *filter(None, [options.get("audio")])])
    parts_of = grouped((part for part in checked.parts if part.baseline), lambda part: part.baseline)
    baselines = [
        _savable(checked.baselines.at(path), parts, number) | _where_to_save(path, parts[0], shortened)
        for number, (path, parts) in enumerate(parts_of.items())
    ]
    data = checked.data(range(len(files)), shortened) | {"baselines": baselines}
    write_page(Path(output), checked.page(data, shortened), force)
    return Report(checked.stats, len(rows), sum(row.accepted for row in rows), checked.errors, checked.notes)


def _where_to_save(baseline: str, first: FilePart, shortened: PathShortener) -> dict[str, str]:
    path, is_from_here = way_to(baseline, first.path)
    origin = "where this report was made" if is_from_here else f"of `{shortened(first.path)}`"
    if os.path.isabs(path):
        # No way leads from one of Windows' drives to another.
        path, origin = os.path.basename(path), f"of the baseline, on {Path(path).drive}"
    return {"path": printable(path), "origin": printable(f"the folder {origin}")}


def _savable(baseline: Baseline, parts: Sequence[FilePart], number: int) -> dict[str, Any]:
    """Every line that the saved file could hold, in order. Each row is given the index of its own.

    Entries that match no finding here, such as those of other files, are lines that stay accepted.
    """
    rows = [row for part in parts for row in part.rows]
    claims: dict[str, list[FindingRow | None]] = defaultdict(list)
    for row in rows:
        if row.accepted:
            claims[json.dumps(row.entry)].append(row)
    lines = [(entry, (claims[json.dumps(entry)] or [None]).pop()) for entry in baseline.entries]
    lines += [(row.entry, row) for row in rows if not row.accepted]
    lines.sort(key=lambda line: order(line[0]))
    for index, (_, owner) in enumerate(lines):
        if owner:
            owner.shown.update(baseline=number, entry=index)
    return {"name": baseline.path.name, "version": VERSION, "entries": [entry for entry, _ in lines]}


def _add_clips(rows: Sequence[FindingRow], megabytes: float) -> list[str]:
    """Returns a note if some did not fit."""
    acoustic = [row for row in rows if is_acoustic(row.finding)]
    if not acoustic:
        return []

    from conventions.review.sounds import add_clips

    left_out = add_clips(sorted(acoustic, key=lambda row: row.accepted), megabytes * 1_000_000)
    note = (
        f"clips are left out for {left_out:,} of {counted(len(acoustic), 'acoustic finding')}, to keep the"
        f" page's audio under {megabytes:g} MB; report on fewer files, or raise --clip-megabytes"
    )
    return [note] if left_out else []

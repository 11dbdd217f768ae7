"""Bringing a baseline up to date with a check."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Unpack

from conventions.checking.baseline.entry import Entry, entry_of
from conventions.checking.baseline.file import Baseline
from conventions.checking.checker import Checker
from conventions.checking.run import FileResult, results_of
from conventions.io.outputs import refuse_inputs
from conventions.settings.options import Options, PathName, Paths
from conventions.settings.workspace import Workspace
from conventions.support.inputs import recording_inputs


class Revision(NamedTuple):
    """Counts of a baseline's entries."""

    added: int
    removed: int
    total: int


def revise(
    baseline: Baseline, results: Iterable[FileResult], accept_new: bool, also_stale: Iterable[Entry] = ()
) -> Revision:
    """Save the baseline without its stale entries. Those of files and rules that did not run stay."""
    stale = list(also_stale)
    replaced: list[Entry] = []
    refreshed: list[Entry] = []
    added: list[Entry] = []
    for result in results:
        if result.error:
            continue
        name = baseline.name_of(result.path)
        stale += result.review.stale
        for finding, entry in result.review.accepted:
            replaced.append(entry)
            notes = {k: v for k, v in entry.items() if k == "reason" or k not in Entry.__annotations__}
            refreshed.append(entry_of(finding, name) | notes)  # type: ignore[arg-type]
        if accept_new:
            added += [entry_of(finding, name) for finding in result.findings]

    # By value, since entries come back from other processes as copies.
    leaving = Counter(map(json.dumps, stale + replaced))
    kept = []
    for entry in baseline.entries:
        leaving[key := json.dumps(entry)] -= 1
        if leaving[key] < 0:
            kept.append(entry)
    revised = Baseline(baseline.path, kept + refreshed + added)
    # A baseline is revised in place, and reading it refused a file of any other kind but an empty one.
    if baseline.path.is_file() and not baseline.path.stat().st_size:
        refuse_inputs([baseline.path])
    revised.save()
    return Revision(len(added), len(stale), len(revised.entries))


def write_baseline(paths: Paths, file: PathName, **options: Unpack[Options]) -> Revision:
    """Accept every finding in `paths`, in the baseline `file`, whose reasons are kept.

    Returns the counts of entries added, removed and held. Raises as `check` does, and then writes nothing.
    """
    with recording_inputs():
        workspace, baseline = Workspace(options), Baseline.read_if_present(Path(file))
        return revise(baseline, results_of(Checker(workspace, baseline), paths), accept_new=True)

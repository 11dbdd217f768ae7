"""What `conventions check` does with a baseline, beyond leaving out the findings that it accepts."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from conventions.checking.checker import Checker
from conventions.checking.run import FileResult
from conventions.cli.output import print_message, print_notes
from conventions.settings.discovery import STANDARD_INPUT
from conventions.support.errors import ConfigError
from conventions.support.terminal import counted

if TYPE_CHECKING:
    from conventions.checking.baseline.entry import Entry
    from conventions.checking.baseline.file import Baseline

_MOST_STALE_LISTED = 20


def baseline_to_revise(arguments: Namespace) -> "Baseline | None":
    if not (path := arguments.write_baseline or arguments.prune_baseline):
        return None

    from conventions.checking.baseline.file import Baseline

    if arguments.baseline and os.path.abspath(arguments.baseline) != os.path.abspath(path):
        raise ConfigError(f"{path} is both read and written, so --baseline cannot name another file")
    return (Baseline.read_if_present if arguments.write_baseline else Baseline.read)(Path(path))


def revise_and_tell(
    baseline: "Baseline", results: list[FileResult], accept_new: bool, gone: list["Entry"]
) -> Iterator[FileResult]:
    """The same results, without the stale entries, which are now removed."""
    from conventions.checking.accepting import revise

    # A missing file may be only renamed or not checked out, so its reasons go only if pruning is asked for.
    added, removed, total = revise(baseline, results, accept_new, () if accept_new else gone)
    held = counted(total, "accepted finding")
    print_message(f"{baseline.path} holds {held}: {added:,} added, {removed:,} stale removed.")
    return (result._replace(review=result.review._replace(stale=())) for result in results)


def entries_of_missing_files(checker: Checker, paths: Sequence[str]) -> list["Entry"]:
    folders = list(filter(os.path.isdir, paths))
    baselines = dict.fromkeys(_baseline_in(checker, folder) for folder in folders)
    return [entry for each in baselines if each for entry in each.entries_of_missing_files(folders)]


def tell_if_misplaced(checker: Checker, files: Sequence[str]) -> None:
    if files and files[0] != STANDARD_INPUT:
        baseline = _baseline_in(checker, os.path.dirname(files[0]))
        if baseline and baseline.seems_misplaced():
            print_notes(f"none of the files in {baseline.path} exists: its paths start from its own folder")


def tell_stale(entries: Sequence["Entry"]) -> None:
    if entries:
        from conventions.checking.baseline.entry import describe

        for entry in entries[:_MOST_STALE_LISTED]:
            print_message(describe(entry), "stale")
        count = counted(len(entries), "baseline entry is", "baseline entries are")
        print_notes(f"{count} stale, with no finding to accept; remove with --prune-baseline FILE")


def _baseline_in(checker: Checker, folder: str) -> "Baseline | None":
    return checker.baseline(checker.workspace.config_in(os.path.abspath(folder)))

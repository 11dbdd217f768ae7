"""What `conventions check` does with a baseline, beyond leaving out the findings that it accepts."""

import os
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from conventions.checking.baseline.entry import Entry, describe
from conventions.checking.baseline.file import Baseline
from conventions.checking.checker import Checker
from conventions.checking.run import FileResult
from conventions.cli.output import print_message, print_notes
from conventions.support.errors import ConfigError
from conventions.support.terminal import counted

_MOST_STALE_LISTED = 20


def baseline_to_revise(arguments: Namespace) -> Baseline | None:
    if not (path := arguments.write_baseline or arguments.prune_baseline):
        return None
    if arguments.baseline and os.path.abspath(arguments.baseline) != os.path.abspath(path):
        raise ConfigError(f"{path} is both read and written, so --baseline cannot name another file")
    return (Baseline.read_if_present if arguments.write_baseline else Baseline.read)(Path(path))


def save_revised(baseline: Baseline, results: list[FileResult], accept: bool, gone: list[Entry]) -> None:
    from conventions.checking.accepting import revise

    # A missing file may be only renamed or not checked out, so its reasons go only if pruning is asked for.
    added, removed, total = revise(baseline, results, accept, () if accept else gone)
    held = counted(total, "accepted finding")
    print_message(f"{baseline.path} holds {held}: {added:,} added, {removed:,} stale removed.")


def entries_of_missing_files(checker: Checker, paths: Sequence[str]) -> list[Entry]:
    folders = [os.path.abspath(path) for path in paths if os.path.isdir(path)]
    baselines = dict.fromkeys(map(checker.baseline, map(checker.workspace.config_in, folders)))
    return [entry for each in baselines if each for entry in each.entries_of_missing_files(folders)]


def print_stale(entries: Sequence[Entry]) -> None:
    print_message("\n".join(map(describe, entries[:_MOST_STALE_LISTED])), "stale")
    count = counted(len(entries), "baseline entry is", "baseline entries are")
    print_notes(f"{count} stale, with no finding to accept; remove with --prune-baseline FILE")

"""`conventions check`"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from conventions.checking.checker import Checker
from conventions.checking.reporter import Tally
from conventions.checking.rule import AudioRule
from conventions.checking.run import Action, FileResult, check_files
from conventions.cli import flags
from conventions.cli.output import Notes, complain, emit, tell, uses_color, with_progress
from conventions.cli.piping import replace_buffer
from conventions.errors import ConfigError
from conventions.reading.discovery import STANDARD_INPUT
from conventions.settings.workspace import Workspace
from conventions.terminal import counted

if TYPE_CHECKING:
    from conventions.baseline.entry import Entry

_MOST_STALE_LISTED = 20
_CONFLICTS = {
    "--watch": ("--fix", "--diff", "--write-baseline", "--prune-baseline", STANDARD_INPUT),
    "--write-baseline": ("--diff", "--prune-baseline", STANDARD_INPUT),
    "--prune-baseline": ("--diff", STANDARD_INPUT),
    "--review-dir": ("--diff", STANDARD_INPUT),
}


def add_arguments(parser: ArgumentParser) -> None:
    flags.add_paths(parser)
    add = parser.add_argument
    add("--fix", action="store_true", help="apply the safe fixes; for standard input, print the fixed text")
    add(
        "--unsafe-fixes", action="store_true", help="with --fix or --diff, also the fixes that might be wrong"
    )
    add("--diff", action="store_true", help="print the fixes as a diff, and change nothing")
    add("--statistics", action="store_true", help="print only the count for each rule")
    add(
        "--output-format",
        metavar="NAME",
        default="full",
        help="full (default), concise, json, sarif or github",
    )
    add("--exit-zero", action="store_true", help="exit with 0 even if there are findings")
    add("--watch", action="store_true", help="check each file again whenever it is saved")
    add("--review-dir", metavar="DIR", help="copy Praat and ELAN files here, with the findings as a tier")
    add("--write-baseline", metavar="FILE", help="accept every finding, keeping the reasons in FILE")
    add("--prune-baseline", metavar="FILE", help="check with this baseline, and remove its stale entries")
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    _refuse_conflicts(arguments)
    options = flags.options_from(arguments)
    if arguments.watch:
        from conventions.cli.watching import keep_checking

        keep_checking(arguments.paths, options, partial(_find, arguments), partial(_check, arguments))
    baseline = None
    if revised := arguments.write_baseline or arguments.prune_baseline:
        from conventions.baseline.file import Baseline
        from conventions.checking.accepting import baseline_to_write

        if arguments.baseline and os.path.abspath(arguments.baseline) != os.path.abspath(revised):
            raise ConfigError(f"{revised} is both read and written, so --baseline cannot name another file")
        baseline = baseline_to_write(revised) if arguments.write_baseline else Baseline.read(Path(revised))
    workspace = Workspace(options)
    return _check(arguments, Checker(workspace, baseline), _find(arguments, workspace))


def _find(arguments: Namespace, workspace: Workspace) -> list[str]:
    files = workspace.find(arguments.paths)
    if arguments.stdin_filename and not workspace.find([arguments.stdin_filename]):
        # The configuration excludes a file of that name.
        files = [file for file in files if file != STANDARD_INPUT]
    if arguments.review_dir:
        from conventions.checking.review_copy import is_review_copy

        files = [file for file in files if not is_review_copy(file)]
    return files


def _refuse_conflicts(arguments: Namespace) -> None:
    if arguments.fix and not arguments.diff and STANDARD_INPUT in arguments.paths and arguments.paths[1:]:
        raise ConfigError("--fix prints the fixed standard input, so `-` must be the only path")
    given = {f"--{name.replace('_', '-')}" for name, value in vars(arguments).items() if value}
    given.update({STANDARD_INPUT}.intersection(arguments.paths))
    for flag, others in _CONFLICTS.items():
        for other in others:
            if flag in given and other in given:
                raise ConfigError(f"{flag} cannot be used with `{other}`")


def _check(arguments: Namespace, checker: Checker, files: Sequence[str]) -> int:
    action: Action = "diff" if arguments.diff else "fix" if arguments.fix else "check"
    reporter = checker.workspace.registry.reporters.get(arguments.output_format)(uses_color())
    tally, stale = Tally(), _entries_of_missing_files(checker, arguments.paths)
    Notes().tell(_doubts(checker, files))
    results = check_files(checker, files, action, arguments.unsafe_fixes)
    if arguments.review_dir:
        from conventions.checking.review_copy import with_review_copies

        results = with_review_copies(results, checker.workspace, arguments.paths, Path(arguments.review_dir))
    results = _tallied(with_progress(results, len(files), "Checking"), tally)
    if arguments.write_baseline or arguments.prune_baseline:
        results, stale = _revise_baseline(checker, list(results), bool(arguments.write_baseline), stale), []
    if arguments.write_baseline:
        return 2 if tally.failed else 0

    for result in results:
        stale += result.review.stale
        if result.output is not None:
            replace_buffer(result.output)
        if action == "diff":
            emit(result.diff)
        elif result.findings and not arguments.statistics:
            sys.stdout.write(reporter.report(result.findings))
    _tell_stale(stale)
    if action == "diff":
        tell(f"--fix would mend {tally.fixed:,} and leave {counted(tally.by_rule.total(), 'finding')}.")
    else:
        sys.stdout.write(reporter.statistics(tally) if arguments.statistics else reporter.finish(tally))
        if arguments.statistics or not reporter.sums_up:
            tell(tally.sentence())
    found = tally.by_rule or (action == "diff" and tally.fixed)
    return 2 if tally.failed else int(bool(found) and not arguments.exit_zero)


def _doubts(checker: Checker, files: Sequence[str]) -> Iterator[str]:
    """What was asked for, but can have no effect."""
    workspace, options = checker.workspace, checker.workspace.options
    for name in () if "audio" in options else (*options.get("select", ()), *options.get("extend_select", ())):
        if name in workspace.registry.rules and issubclass(workspace.registry.rules.get(name), AudioRule):
            yield f"`{name}` listens to the audio, and there is no --audio"
    if files and files[0] != STANDARD_INPUT:
        baseline = checker.baseline(workspace.config_in(os.path.abspath(os.path.dirname(files[0]))))
        if baseline and baseline.seems_misplaced():
            yield f"none of the files in {baseline.path} exists: its paths start from its own folder"


def _tallied(results: Iterable[FileResult], tally: Tally) -> Iterator[FileResult]:
    """The same results, with their notes and errors told on the way."""
    notes = Notes()
    for result in results:
        notes.tell(result.notes)
        if result.error:
            complain(result.error)
        tally.failed += bool(result.error)
        tally.files += not result.error
        tally.fixed += result.fixed
        tally.accepted += len(result.review.accepted)
        tally.add(result.findings)
        yield result


def _revise_baseline(
    checker: Checker, results: list[FileResult], accept_new: bool, gone: list["Entry"]
) -> Iterator[FileResult]:
    from conventions.checking.accepting import revise

    baseline = checker.given_baseline
    assert baseline
    # A missing file may be only renamed or not checked out, so its reasons go only if pruning is asked for.
    added, removed, total = revise(baseline, results, accept_new, () if accept_new else gone)
    held = counted(total, "accepted finding")
    tell(f"{baseline.path} holds {held}: {added:,} added, {removed:,} stale removed.")
    return (result._replace(review=result.review._replace(stale=())) for result in results)


def _entries_of_missing_files(checker: Checker, paths: Sequence[str]) -> list["Entry"]:
    folders = list(filter(os.path.isdir, paths))
    baselines = {checker.baseline(checker.workspace.config_in(os.path.abspath(each))) for each in folders}
    return [entry for each in baselines if each for entry in each.entries_of_missing_files(folders)]


def _tell_stale(entries: Sequence["Entry"]) -> None:
    if entries:
        from conventions.baseline.entry import describe

        for entry in entries[:_MOST_STALE_LISTED]:
            tell(describe(entry), "stale")
        count = counted(len(entries), "baseline entry is", "baseline entries are")
        tell(f"{count} stale, with no finding to accept; remove with --prune-baseline FILE", "note")

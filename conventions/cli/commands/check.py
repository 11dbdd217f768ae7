"""`conventions check`"""

import sys
from argparse import ArgumentParser, Namespace

from conventions.checking.checker import Checker
from conventions.checking.reporter import Tally
from conventions.checking.run import Action, check_files
from conventions.cli import flags
from conventions.cli.output import Notes, complain, emit, tell, uses_color, with_progress
from conventions.errors import ConfigError
from conventions.reading.discovery import STANDARD_INPUT
from conventions.settings.workspace import Workspace
from conventions.terminal import counted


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
    flags.add_selection(parser)
    flags.add_common(parser)


def run(arguments: Namespace) -> int:
    action: Action = "diff" if arguments.diff else "fix" if arguments.fix else "check"
    workspace = Workspace(flags.options_from(arguments))
    files = workspace.find(arguments.paths)
    # As a filter, standard output is for the fixed text alone.
    filtering = action == "fix" and STANDARD_INPUT in files
    if filtering and len(files) > 1:
        raise ConfigError("--fix prints the fixed standard input, so `-` must be the only path")
    stream = sys.stderr if filtering else sys.stdout
    reporter = workspace.registry.reporters.get(arguments.output_format)(uses_color() and not filtering)

    tally, notes = Tally(), Notes()
    results = check_files(Checker(workspace), files, action, arguments.unsafe_fixes)
    for result in with_progress(results, len(files), "Checking"):
        notes.tell(result.notes)
        if result.error:
            complain(result.error)
            tally.failed += 1
            continue
        tally.files += 1
        tally.fixed += result.fixed
        tally.add(result.findings)
        if result.output is not None:
            sys.stdout.buffer.write(result.output)
        if action == "diff":
            emit(result.diff)
        elif result.findings and not arguments.statistics:
            (sys.stderr if filtering else sys.stdout).write(reporter.report(result.findings))

    if action == "diff":
        tell(f"--fix would mend {tally.fixed:,} and leave {counted(tally.by_rule.total(), 'finding')}.")
    else:
        stream.write(reporter.statistics(tally) if arguments.statistics else reporter.finish(tally))
        if arguments.statistics or not reporter.sums_up:
            tell(tally.sentence())
    return 2 if tally.failed else int(bool(tally.by_rule or (action == "diff" and tally.fixed)))

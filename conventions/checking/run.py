"""Checking and fixing files."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple, Unpack

from conventions.checking.checker import AudioError, Checker, Review
from conventions.checking.coverage import NO_UTTERANCE, Coverage, FileCoverage, coverage_of, note_on_no_files
from conventions.model.findings import Finding
from conventions.settings.discovery import STANDARD_INPUT
from conventions.settings.options import Options, Paths, as_paths
from conventions.settings.transcript import HOW_TO_CHOOSE, Transcript
from conventions.settings.workspace import Workspace, shared_workspace
from conventions.support.errors import ConfigError, ConventionsError, ReadError, WriteError
from conventions.support.parallel import ordered_map

Action = Literal["check", "fix", "diff"]
_NOT_CHOSEN = f"a file is fixed only under a convention that someone chose; {HOW_TO_CHOOSE}"


class FileResult(NamedTuple):
    path: str
    review: Review = Review([])
    """After a fix, of the findings that remain."""
    error: ConventionsError | None = None
    """Why the file could not be read or fixed."""
    notes: Sequence[str] = ()
    fixed: int = 0
    diff: str = ""
    output: bytes | None = None
    """Standard input as fixed, since it has no file to go to."""
    can_fix: bool = True
    """False if nobody chose the convention, so that `--fix` would refuse."""
    coverage: FileCoverage | None = None
    """None if the file could not be read."""

    @property
    def findings(self) -> list[Finding]:
        return self.review.new

    @property
    def had_findings(self) -> bool:
        """Whether new, accepted or fixed."""
        return bool(self.review.new or self.review.accepted or self.fixed)


def check_files(
    checker: Checker, files: Sequence[str], action: Action = "check", unsafe: bool = False
) -> Iterator[FileResult]:
    """A result for each file, in order. One bad file does not stop the rest."""
    jobs = checker.workspace.jobs_for(files)
    return ordered_map(partial(_check_file, checker, action, unsafe), files, jobs)


def _check_file(checker: Checker, action: Action, unsafe: bool, path: str) -> FileResult:
    try:
        transcript = checker.workspace.open(path)
        coverage = coverage_of(checker, transcript)
    except ReadError as error:
        return FileResult(path, error=error)
    return _check_transcript(checker, transcript, action, unsafe, path)._replace(coverage=coverage)


def _check_transcript(
    checker: Checker, transcript: Transcript, action: Action, unsafe: bool, path: str
) -> FileResult:
    try:
        notes = transcript.notes
        if action == "check" or not transcript.is_chosen:
            review = checker.review(transcript)
            if action != "check" and any(finding.fix for finding in review.new):
                notes.append(_NOT_CHOSEN)
            return FileResult(path, review, notes=notes, can_fix=transcript.is_chosen)
        result = _fix_file(checker, transcript, action, unsafe, path)
        return result._replace(notes=[*notes, *result.notes])
    except AudioError as error:
        return FileResult(path, Review(list(error.findings)), error)
    except (ReadError, WriteError) as error:
        return FileResult(path, error=error)


def _fix_file(
    checker: Checker, transcript: Transcript, action: Action, unsafe: bool, path: str
) -> FileResult:
    from conventions.checking.fixer import diff, fix
    from conventions.io.outputs import save_sources

    fixed = fix(transcript, checker, unsafe)
    result = FileResult(path, fixed.remaining, notes=fixed.notes, fixed=fixed.applied)
    if action == "diff":
        return result._replace(diff="".join(map(diff, fixed.sources)))
    if path == STANDARD_INPUT:
        name = str(transcript.document.path)
        others = {str(source.path) for source in fixed.sources[1:]}
        others |= {transcript.format.main_file(name)} - {name} if fixed.applied else set()
        stale = [f"{other} will be stale once the fixed text is saved" for other in sorted(others)]
        return result._replace(
            output=fixed.transcript.document.source.encode(), notes=[*result.notes, *stale]
        )
    save_sources(fixed.sources)
    return result


def check(paths: Paths, **options: Unpack[Options]) -> list[Finding]:
    """The findings in files and folders. Raises as `results_of` does."""
    results = results_of(Checker(Workspace(options)), paths)
    return [each for result in results for each in result.findings]


def fix(paths: Paths, *, unsafe: bool = False, **options: Unpack[Options]) -> list[Finding]:
    """Fix files in place, and return the findings that remain. Raises as `results_of` does."""
    results = results_of(Checker(Workspace(options)), paths, "fix", unsafe)
    return [each for result in results for each in result.findings]


def results_of(
    checker: Checker, paths: Paths, action: Action = "check", unsafe: bool = False
) -> list[FileResult]:
    """A result for each transcript in files and folders, for a Python caller, who gets notes as warnings.

    Raises `ReadError` if a file cannot be read or none has an utterance, and `ConfigError` if no selected
    rule can run on any.
    """
    from conventions.checking.baseline.entry import describe

    paths, results, coverage = as_paths(paths), [], Coverage()
    files = checker.workspace.find(paths)
    _warn(files.left_out.lines())
    if not files:
        _warn([note_on_no_files(paths)])
    for result in check_files(checker, files, action, unsafe):
        if result.error:
            raise result.error
        _warn(result.notes)
        if not checker.given_baseline:
            _warn(f"stale baseline entry: {describe(entry)}" for entry in result.review.stale)
        coverage.add(result.coverage, result.had_findings)
        results.append(result)
    _warn(coverage.conclude())
    return results


def _warn(notes: Iterable[str]) -> None:
    """Each is blamed on the line that called the package's function."""
    for note in notes:
        warnings.warn(note, stacklevel=4)


def check_text(text: str, **options: Unpack[Options]) -> list[Finding]:
    """The findings in utterances, one a line, or in a whole file's text if `format` is given.

    Raises `ConfigError` if no selected rule can run on such text.
    """
    checker = _checker_of(shared_workspace(options))
    return checker.check(_open_text(checker, text))


def fix_text(text: str, *, unsafe: bool = False, **options: Unpack[Options]) -> str:
    """`text`, as `check_text` takes it, with its fixes applied."""
    from conventions.checking import fixer

    checker = _checker_of(shared_workspace(options))
    transcript = _open_text(checker, text)
    if not transcript.is_chosen:
        raise ConfigError(_NOT_CHOSEN)
    return fixer.fix(transcript, checker, unsafe).transcript.document.source.text


def _open_text(checker: Checker, text: str) -> Transcript:
    transcript = checker.workspace.open_text(text)
    # One blank string among a loop's many is no failure.
    if (coverage := coverage_of(checker, transcript)).why_unchecked != NO_UTTERANCE:
        _warn(Coverage([coverage]).conclude())
    return transcript


_checker_of = lru_cache(maxsize=8)(Checker)

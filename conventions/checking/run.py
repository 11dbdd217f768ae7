"""Checking and fixing files."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Literal, NamedTuple, Unpack

from conventions.checking.checker import AudioError, Checker, Review
from conventions.checking.idle import idle_notes
from conventions.errors import ConventionsError, ReadError, WriteError
from conventions.model.findings import Finding
from conventions.parallel import ordered_map
from conventions.reading.discovery import STANDARD_INPUT
from conventions.settings.options import Options, Paths
from conventions.settings.transcript import HOW_TO_CHOOSE, Transcript
from conventions.settings.workspace import Workspace, shared_workspace

Action = Literal["check", "fix", "diff"]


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

    @property
    def findings(self) -> list[Finding]:
        return self.review.new


def check_files(
    checker: Checker, files: Sequence[str], action: Action = "check", unsafe: bool = False
) -> Iterator[FileResult]:
    """A result for each file, in order. One bad file does not stop the rest."""
    jobs = checker.workspace.jobs_for(files)
    return ordered_map(partial(_check_file, checker, action, unsafe), files, jobs)


def _check_file(checker: Checker, action: Action, unsafe: bool, path: str) -> FileResult:
    try:
        transcript = checker.workspace.open(path)
        notes = transcript.notes + idle_notes(checker, transcript)
        if action == "check":
            can_fix = not transcript.convention_is_fallback
            return FileResult(path, checker.review(transcript), notes=notes, can_fix=can_fix)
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
    from conventions.writing import save_sources

    if transcript.convention_is_fallback and action == "fix":
        raise WriteError(f"{transcript.document.path}: not fixed: no convention is chosen; {HOW_TO_CHOOSE}")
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
    """The findings in files and folders. An unreadable file raises `ReadError`."""
    return _findings(paths, "check", False, options)


def fix(paths: Paths, *, unsafe: bool = False, **options: Unpack[Options]) -> list[Finding]:
    """Fix files in place, and return the findings that remain."""
    return _findings(paths, "fix", unsafe, options)


def _findings(paths: Paths, action: Action, unsafe: bool, options: Options) -> list[Finding]:
    import warnings

    from conventions.baseline.entry import describe

    workspace = Workspace(options)
    findings: list[Finding] = []
    for result in check_files(Checker(workspace), workspace.find(paths), action, unsafe):
        if result.error:
            raise result.error
        stale = [f"stale baseline entry: {describe(entry)}" for entry in result.review.stale]
        for note in (*result.notes, *stale):
            warnings.warn(note, stacklevel=3)
        findings += result.findings
    return findings


def check_text(text: str, **options: Unpack[Options]) -> list[Finding]:
    """The findings in utterances, one a line, or in a whole file's text if `format` is given."""
    checker = _checker_of(shared_workspace(options))
    return checker.check(checker.workspace.open_text(text))


def fix_text(text: str, *, unsafe: bool = False, **options: Unpack[Options]) -> str:
    """`text`, as `check_text` takes it, with its fixes applied."""
    from conventions.checking import fixer

    checker = _checker_of(shared_workspace(options))
    return fixer.fix(checker.workspace.open_text(text), checker, unsafe).transcript.document.source.text


_checker_of = lru_cache(maxsize=8)(Checker)

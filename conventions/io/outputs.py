"""The one rule for what an output may replace.

An input of the run is never replaced. Any other file is replaced only if nothing is lost: it is empty, it
holds the same already, or it is an output of the same kind that nobody has touched. `force` replaces
the rest.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from conventions.io.seals import is_intact, seal
from conventions.model.source import Source
from conventions.support.errors import WriteError
from conventions.support.inputs import inputs_among
from conventions.support.terminal import first_few
from conventions.support.writing import Change, Drafts, as_write_error, drafting, same_content

_MOST_LISTED = 10


@contextmanager
def writing_outputs(
    kind: str,
    force: bool = False,
    *,
    is_own: Callable[[Path], bool] = lambda _: False,
    advice: str = "use --force to overwrite",
) -> Iterator[Drafts]:
    """Drafts that take their places when the block ends: all of them, or on any error none.

    `kind` says what the files are, such as `normalized trn`. `is_own` recognises, by its content, such a file
    that has no seal. Raises a `WriteError` that names the files in the way.
    """
    with drafting() as drafts:
        yield drafts
        refuse_inputs(change.path for change in drafts.changes)
        needed = [
            each for each in drafts.changes if not (each.draft and same_content(each.draft, each.target))
        ]
        refusals = [] if force else [why for each in needed if (why := _refusal(each, kind, is_own))]
        if refusals:
            outcome = f"nothing was written; choose another output, or {advice}"
            raise WriteError("\n".join([*first_few(refusals, _MOST_LISTED), outcome]))
        drafts.commit(needed)
    for change in drafts.changes:
        if change.draft:
            seal(change.target, kind)
            # Or make would find a file that came out the same to be still out of date.
            with suppress(OSError):
                os.utime(change.target)


def write_output(path: Path, chunks: Iterable[str], kind: str, force: bool = False) -> None:
    """Write one output in UTF-8, as its text is produced."""
    with writing_outputs(kind, force) as drafts:
        drafts.write(path, map(str.encode, chunks))


def refuse_inputs(paths: Iterable[Path], main_file: Callable[[str], str] = str) -> None:
    """Raise a `WriteError` if the run has read one of these files, or the `main_file` that it belongs to."""
    present = {main_file(str(path)): path for path in paths if os.path.exists(path)}
    for main in inputs_among(present):
        raise WriteError(f"{present[main]}: not written: this is one of the inputs; choose another output")


def _refusal(change: Change, kind: str, is_own: Callable[[Path], bool]) -> str:
    path, target, draft = change
    if not target.exists() or not target.stat().st_size:
        return ""
    intact = is_intact(target, kind)
    if intact or (intact is None and is_own(target)):
        return ""
    if draft is None:
        return f"{path} would not match the new files, and would have to be removed"
    if intact is None:
        return f"{path} exists, and may hold someone's work"
    return f"{path} is not as this command wrote it, and may hold someone's work"


def save_sources(sources: Iterable[Source]) -> None:
    """Write edited sources back: all of them, or none if one cannot be written or has changed on disk."""
    if not (sources := list(sources)):
        return
    with drafting() as drafts:
        for source in sources:
            drafts.write(source.path, [source.encode()])
        for source in sources:
            with as_write_error(source.path):
                if source.path.read_bytes() != source.stored:
                    raise WriteError(f"{source.path}: not fixed: the file changed while it was being checked")
        drafts.commit(drafts.changes)

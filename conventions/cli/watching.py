"""`check --watch`: checking each file again as it is saved."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from watchfiles import watch

from conventions.checking.checker import Checker
from conventions.checking.session import Session
from conventions.cli.output import complain, tell
from conventions.errors import ConventionsError
from conventions.settings.config import FILE_NAMES
from conventions.settings.options import Options
from conventions.settings.workspace import Workspace

# Settings may lie outside the watched folders, so they are polled.
_POLL_MILLISECONDS = 500
# Praat writes a file in place, and a check should not see half of it.
_QUIET_MILLISECONDS = 150


def keep_checking(
    paths: Sequence[str],
    options: Options,
    find: Callable[[Workspace], list[str]],
    check: Callable[[Checker, Sequence[str]], object],
) -> NoReturn:
    # Forking is not safe once the watcher has started its threads.
    session = Session(options | {"jobs": 1})
    for path in paths:
        if not os.path.exists(path):
            raise ConventionsError(f"{path}: there is no such file or folder to watch")
    # A file's folder is watched, since saving often puts a new file in the old one's place.
    folders = {
        os.path.realpath(path if os.path.isdir(path) else Path(path).resolve().parent) for path in paths
    }
    changes = watch(
        *folders,
        watch_filter=None,
        step=_QUIET_MILLISECONDS,
        rust_timeout=_POLL_MILLISECONDS,
        yield_on_timeout=True,
        recursive=any(map(os.path.isdir, paths)),
        ignore_permission_denied=True,
    )
    # The first round comes once the watcher is running, so that no save falls between the two.
    all_are_due = True
    for number, changed in enumerate(changes):
        reloaded, chooser = session.refresh(), session.workspace.chooser
        saved = {os.path.realpath(chooser.main_file(path)) for _, path in changed}
        if number and not reloaded and not any(_may_matter(path, session, paths) for path in saved):
            continue
        all_are_due |= reloaded
        try:
            for path in paths:
                session.track(path if os.path.isdir(path) else os.path.dirname(path))
            files = [f for f in find(session.workspace) if all_are_due or os.path.realpath(f) in saved]
            if not files and not all_are_due:
                continue
            for file in files:
                session.track(os.path.dirname(file))
            tell(f"\n{time.strftime('%H:%M:%S')} {files[0] if len(files) == 1 else ' '.join(paths)}")
            check(session.checker, files)
            all_are_due = False
        except ConventionsError as error:
            complain(error)
        tell("Watching for changes. Press Ctrl+C to stop.")
    raise ConventionsError("the watcher has stopped")


def _may_matter(saved: str, session: Session, paths: Sequence[str]) -> bool:
    name = os.path.basename(saved)
    is_named = saved in map(os.path.realpath, paths)
    return is_named or name in FILE_NAMES or session.workspace.chooser.is_candidate(name)

"""`check --watch`: checking each file again as it is saved."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from watchfiles import Change, watch

from conventions.checking.checker import Checker
from conventions.checking.session import Session
from conventions.cli.output import print_message, printed_notes
from conventions.settings.config import FILE_NAMES
from conventions.settings.options import Options
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConventionsError
from conventions.support.stamps import Stamps

# Settings, and the files that links lead to, may lie outside the watched folders, so they are polled.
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
    all_are_due, links = True, dict[str, Stamps]()
    for number, changed in enumerate(changes):
        reloaded, chooser = session.refresh(), session.workspace.chooser
        touched = set(map(chooser.main_file, _changed_files(changed, links)))
        if number and not reloaded and not any(_may_matter(path, session, paths) for path in touched):
            continue
        all_are_due |= reloaded
        printed_notes.clear()
        saved = set(map(os.path.realpath, touched))
        try:
            for path in paths:
                session.track(path if os.path.isdir(path) else os.path.dirname(path))
            found = find(session.workspace)
            links = {link: links.get(link) or Stamps([Path(link)]) for link in _links_beside(found)}
            files = [file for file in found if all_are_due or os.path.realpath(file) in saved]
            if not files and not all_are_due:
                continue
            for file in files:
                session.track(os.path.dirname(file))
            print_message(f"\n{time.strftime('%H:%M:%S')} {files[0] if len(files) == 1 else ' '.join(paths)}")
            check(session.checker, files)
            all_are_due = False
        except ConventionsError as error:
            print_message(error, "error")
        print_message("Watching for changes. Press Ctrl+C to stop.")
    raise ConventionsError("the watcher has stopped")


def _changed_files(changes: Iterable[tuple[Change, str]], links: dict[str, Stamps]) -> Iterator[str]:
    """Also those that raise no event of their own: in a folder that was moved in, or behind a link."""
    for change, path in changes:
        yield path
        if change is Change.added:
            yield from (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    for link, stamps in links.items():
        if stamps.changed():
            links[link] = Stamps([Path(link)])
            yield link


def _links_beside(files: Iterable[str]) -> list[str]:
    """A transcript's companions may be links too."""
    folders = filter(os.path.isdir, {os.path.dirname(os.path.abspath(file)) for file in files})
    return [each.path for folder in folders for each in os.scandir(folder) if each.is_symlink()]


def _may_matter(saved: str, session: Session, paths: Sequence[str]) -> bool:
    name = os.path.basename(saved)
    is_named = os.path.realpath(saved) in map(os.path.realpath, paths)
    return is_named or name in FILE_NAMES or session.workspace.chooser.is_candidate(name)

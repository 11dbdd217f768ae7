"""Drafting a folder's files, whose names come from inside transcripts."""

import re
from collections.abc import Iterable
from pathlib import Path

from conventions.support.errors import ContentError
from conventions.support.writing import Drafts


def draft_folder(drafts: Drafts, folder: Path, files: Iterable[tuple[str, str | None]]) -> list[Path]:
    """Give the paths drafted. `files` are names with their text, or with None for one that must go."""
    drafts.make_folder(folder)
    paths: dict[str, Path] = {}
    for name, text in files:
        path = folder / _file_name(name)
        if text is None:
            drafts.remove(path)
            continue
        # Some file systems ignore letter case.
        if path.name.lower() in paths:
            raise ContentError(f"two inputs would both be written to {path}")
        paths[path.name.lower()] = path
        drafts.write(path, [text.encode()])
    return list(paths.values())


def _file_name(name: str) -> str:
    """A name must neither leave the folder nor hide in it."""
    return re.sub(r'^\.|[\x00-\x1f/\\:*?"<>|]', "_", name)

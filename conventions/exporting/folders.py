"""Writing several files so that an error in making any of them leaves the folder as it was."""

import os
import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from conventions.errors import ContentError, WriteError
from conventions.writing import write_bytes


def write_folder(
    folder: Path, files: Iterable[tuple[str, str | None]], protect: Callable[[Path], None]
) -> list[Path]:
    """`files` are names with their text, or with None for a name that must not be in the folder."""
    if folder.exists() and not folder.is_dir():
        raise WriteError(f"{folder}: not written: this is a file, and a folder is needed")
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    drafts = nearest / f".conventions-{os.urandom(6).hex()}.tmp"
    names: dict[str, str] = {}
    try:
        drafts.mkdir()
        for typed, text in files:
            name = _file_name(typed)
            if text is None:
                if (folder / name).exists():
                    raise WriteError(f"{folder / name} would not match the new files; remove it first")
                continue
            # Some file systems ignore letter case.
            if name.lower() in names:
                raise ContentError(f"two inputs would both be written to {folder / name}")
            names[name.lower()] = name
            protect(folder / name)
            (drafts / name).write_bytes(text.encode())
        folder.mkdir(parents=True, exist_ok=True)
        for name in names.values():
            write_bytes(folder / name, (drafts / name).read_bytes())
    except OSError as error:
        raise WriteError(f"{folder}: not written: {error.strerror or error}") from error
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    return [folder / name for name in names.values()]


def _file_name(name: str) -> str:
    """Names come from inside transcripts, and must neither leave the folder nor hide in it."""
    return re.sub(r'^\.|[\x00-\x1f/\\:*?"<>|]', "_", name)

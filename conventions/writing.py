"""Replacing files so that each is wholly old or wholly new, whatever interrupts."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from conventions.errors import WriteError
from conventions.model.source import Source


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends without an error.

    A symbolic link stays a link, and the file keeps its mode and owner.
    """
    try:
        if path.exists() and not path.is_file():
            # A device or pipe, such as /dev/stdout, cannot be replaced.
            with path.open("wb") as device:
                yield device
            return
        target = Path(os.path.realpath(path))
        if target.exists() and not os.access(target, os.W_OK):
            raise WriteError(f"{path}: not written: the file is read-only")
        draft = target.with_name(f".conventions-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    _copy_ownership(target, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise WriteError(f"{path}: not written: {error.strerror or error}") from error


def _copy_ownership(original: Path, draft: Path) -> None:
    shutil.copymode(original, draft)
    if hasattr(os, "chown"):
        status = original.stat()
        with suppress(PermissionError):
            os.chown(draft, status.st_uid, status.st_gid)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def write_text(path: Path, chunks: Iterable[str]) -> None:
    """Write UTF-8 as it is produced. An error in producing it leaves `path` as it was."""
    with replacing(path) as file:
        for chunk in chunks:
            file.write(chunk.encode())


def save_sources(sources: Iterable[Source]) -> None:
    """Write edited sources back: all of them, or none if one cannot be written or has changed on disk."""
    sources = list(sources)
    with ExitStack() as drafts:
        for source in sources:
            draft = drafts.enter_context(replacing(source.path))
            draft.write(source.encode())
            draft.flush()
        for source in sources:
            if source.path.read_bytes() != source.stored:
                raise WriteError(f"{source.path}: not fixed: the file changed while it was being checked")


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise WriteError(f"{output}: this is one of the inputs; choose another output")

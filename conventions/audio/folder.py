"""Find an audio file by name in the folder that the user gave."""

import os
import re
from collections import defaultdict
from collections.abc import Container
from pathlib import Path

from conventions.support.errors import ReadError

# Where one recording is there in several codings, the first of these is used.
SUFFIXES = (
    *(".wav", ".sph", ".nist", ".flac", ".aiff", ".aif", ".au", ".caf", ".w64", ".rf64"),
    *(".ogg", ".oga", ".opus", ".mp3"),
)


def name_key(name: str) -> str:
    """What is the same in `sw2001A`, `SW02001-a` and `sw_02001_A`."""
    return " ".join(part.lstrip("0") or "0" for part in re.findall(r"\d+|[^\W\d_]+", name.casefold()))


class AudioFolder:
    """The audio files in a folder and its subfolders."""

    def __init__(self, folder: Path) -> None:
        self._files: dict[str, list[Path]] = defaultdict(list)
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names if not name.startswith(".")):
                if path.suffix.lower() in SUFFIXES:
                    self._files[name_key(path.stem)].append(path)
        if not self._files:
            raise ReadError(folder, f"no audio files ({', '.join(SUFFIXES)}) in this folder")

    def find(self, name: str, near: Path, taken: Container[str] = ()) -> Path | None:
        """The file called `name`, less its suffix. Of several, the one in folders most like `near`'s.

        `taken` holds the absolute paths of files that are known to be other recordings'.
        """
        files = [path for path in self._files.get(name_key(name), ()) if os.path.abspath(path) not in taken]
        if not files:
            return None
        folders = set(near.absolute().parent.parts)
        likeness = {
            path: (path.stem == name, len(folders.intersection(path.absolute().parent.parts)))
            for path in files
        }
        closest = max(likeness.values())
        best = sorted(path for path in files if likeness[path] == closest)
        if len({path.with_suffix("") for path in best}) > 1:
            listed = ", ".join(map(str, best))
            raise ReadError(
                near, f"several audio files fit `{name}`: {listed}; give --audio a narrower folder"
            )
        return min(best, key=lambda path: SUFFIXES.index(path.suffix.lower()))

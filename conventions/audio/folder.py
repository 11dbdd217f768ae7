"""Find an audio file by name in the folder that the user gave."""

import os
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from conventions.model.identity import Recording, name_key
from conventions.support.errors import ReadError

# Where one recording is there in several codings, the first of these is used.
SUFFIXES = (
    *(".wav", ".sph", ".nist", ".flac", ".aiff", ".aif", ".au", ".caf", ".w64", ".rf64"),
    *(".ogg", ".oga", ".opus", ".mp3"),
)


class AudioFolder:
    """The audio files in a folder and its subfolders. Raises `ReadError` if there are none."""

    def __init__(self, folder: Path) -> None:
        self._files: dict[str, list[Path]] = defaultdict(list)
        for parent, _, names in os.walk(folder):
            for path in (Path(parent, name) for name in names if not name.startswith(".")):
                if path.suffix.lower() in SUFFIXES:
                    self._files[name_key(path.stem)].append(path)
        if not self._files:
            raise ReadError(folder, f"no audio files ({', '.join(SUFFIXES)}) in this folder")

    def find(self, name: str, near: Path, may_be: Callable[[Path], bool] = bool) -> Path | None:
        """The file called `name`, less its suffix, that `may_be` allows. Of several, the closest to `near`.

        Raises a `ReadError` if that leaves a doubt.
        """
        files = list(filter(may_be, self._files.get(name_key(name), ())))
        files.sort(key=lambda path: SUFFIXES.index(path.suffix.lower()), reverse=True)
        recordings = {_recording(path): path for path in [p for p in files if p.stem == name] or files}
        closest = [recordings[each] for each in _recording(near).closest(recordings)]
        if len(closest) > 1:
            listed = ", ".join(map(str, sorted(closest)))
            raise ReadError(
                near, f"several audio files fit `{name}`: {listed}; give --audio a narrower folder"
            )
        return closest[0] if closest else None


def _recording(path: Path) -> Recording:
    return Recording(path.stem, os.path.dirname(os.path.abspath(path)))

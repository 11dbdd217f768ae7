"""Turn an audio file into samples, a block at a time. A damaged file is an error, never a short result."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import desphere
import numpy as np
import soundfile
from numpy.typing import NDArray

from conventions.audio import headers, shorten
from conventions.support.errors import ReadError
from conventions.support.inputs import add_inputs
from conventions.support.limits import AUDIO_CHANNELS, AUDIO_HOURS, AUDIO_RATES

_MP3_TRAILER = 2048  # bytes of tags that may follow the audio
_SIXTEEN_BIT = {"PCM_16", "ULAW", "ALAW"}


class _Sequential(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        # Otherwise soundfile seeks after every read, which garbles the next MP3 frames.
        return False


class Decoder:
    """An open audio file."""

    def __init__(
        self, path: Path, file: soundfile.SoundFile, declared: int | None, unmeasured_mp3: BinaryIO | None
    ) -> None:
        self.path, self._file, self._declared, self._unmeasured_mp3 = path, file, declared, unmeasured_mp3
        self.rate: int = file.samplerate
        self.channels: int = file.channels
        self.expected_length: int = file.frames
        # Integers decode several times faster than floats, where they lose nothing.
        self._dtype, self.full_scale = ("int16", 32768) if file.subtype in _SIXTEEN_BIT else ("float32", 1)

    def blocks(self, size: int) -> Iterator[NDArray[Any]]:
        """Every sample, as arrays of up to `size` rows with one column a channel."""
        length = 0
        while len(block := self._file.read(size, self._dtype, always_2d=True)):
            length += len(block)
            if length > AUDIO_HOURS * 3600 * self.rate:
                raise ReadError(self.path, f"the audio is longer than the limit of {AUDIO_HOURS} hours")
            yield block
        self._check_length(length)

    def read(self, start: int, length: int) -> NDArray[np.float32]:
        """Up to `length` rows from row `start`, scaled to between -1 and 1."""
        self._file.seek(min(start, self.expected_length))
        samples: NDArray[np.float32] = self._file.read(length, "float32", always_2d=True)
        return samples

    def _check_length(self, length: int) -> None:
        if self._unmeasured_mp3:
            # libsndfile stops at its guess, wherever the audio ends.
            unread = self.path.stat().st_size - self._unmeasured_mp3.tell()
            if length == self.expected_length and unread > _MP3_TRAILER:
                raise ReadError(
                    self.path,
                    "this MP3 does not state its length and cannot be read to its end; convert it to WAV",
                )
        # Up to a second after the declared end is padding.
        elif self._declared is not None and not self._declared <= length <= self._declared + self.rate:
            raise ReadError(
                self.path,
                f"the audio is truncated or its header is wrong: the header declares "
                f"{self._declared / self.rate:.2f} s, and the file holds {length / self.rate:.2f} s",
            )
        if not length:
            raise ReadError(self.path, "the file holds no samples")


@contextmanager
def open_audio(path: Path) -> Iterator[Decoder]:
    """Open `path`. Whatever goes wrong while it is open is raised as a `ReadError`."""
    add_inputs([path])
    try:
        if not path.is_file():
            raise ReadError(path, "no such audio file")
        if path.suffix.lower() == ".raw":
            raise ReadError(path, "raw audio has no header to give its rate and coding; convert it to WAV")
        with ExitStack() as stack:
            sphere, unmeasured = headers.sphere_header(path), None
            source: object = os.fsencode(path) if os.name == "posix" else path
            if sphere and "shorten" in sphere.sample_coding.lower():
                source = io.BytesIO(shorten.as_wav(path, sphere))
            elif headers.is_unmeasured_mp3(path):
                source = unmeasured = stack.enter_context(path.open("rb"))
            file = stack.enter_context(_Sequential(source))
            _check_layout(path, file)
            headers.check_container(path, file)
            declared = sphere.sample_count if sphere else headers.declared_length(file)
            yield Decoder(path, file, declared, unmeasured)
    except OSError as error:
        raise ReadError(path, f"cannot read the audio: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        cause = error.error_string.removeprefix("Error : ").rstrip(".")
        raise ReadError(path, f"the audio is damaged, truncated or of an unknown kind ({cause})") from error
    except desphere.DesphereError as error:
        raise ReadError(path, f"cannot decode the SPHERE audio: {error}") from error


def _check_layout(path: Path, file: soundfile.SoundFile) -> None:
    if file.samplerate not in AUDIO_RATES:
        limits = f"{AUDIO_RATES[0]:,} to {AUDIO_RATES[-1]:,} Hz"
        raise ReadError(path, f"the header gives a sample rate of {file.samplerate:,} Hz, outside {limits}")
    if file.channels > AUDIO_CHANNELS:
        raise ReadError(path, f"the header gives {file.channels} channels; the limit is {AUDIO_CHANNELS}")

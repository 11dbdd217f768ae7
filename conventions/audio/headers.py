"""What an audio file's header promises. libsndfile reads a truncated file as a shorter, valid one."""

import re
from pathlib import Path

import desphere
import soundfile

from conventions.support.errors import ReadError

_SPHERE_MARK = b"NIST_1A"
_MAX_SPHERE_HEADER = 1 << 16
_AS_ASCII = bytes(range(128)).ljust(256, b"?")
_MAX_OGG_PAGE = 1 << 16
_UNKNOWN_LENGTH = (1 << 63) - 1

# libsndfile reports a chunk that overruns the file only in its log.
_OVERRUN = re.compile(r"^ *(?:data|SSND|Data Size|riff|Riff size) *: (\d+) \(should be (\d+)\)", re.MULTILINE)
# What sox, ffmpeg and recorders write for the size when they stream, and cannot know it.
_STREAMED_SIZES = {0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF}


def sphere_header(path: Path) -> desphere.SphereHeader | None:
    """The header of a SPHERE file, or None for any other kind."""
    with path.open("rb") as file:
        head = file.read(_MAX_SPHERE_HEADER)
    if not head.startswith(_SPHERE_MARK):
        return None
    # desphere refuses a header that holds a name such as "José".
    return desphere.SphereHeader.parse(head.translate(_AS_ASCII))


def check_container(path: Path, file: soundfile.SoundFile) -> None:
    """Refuse a file that ends before its container says that it does."""
    if file.format == "OGG" and not _ogg_ends(path):
        raise ReadError(path, "the audio is truncated: the Ogg stream has no end")
    for promised, present in ((int(a), int(b)) for a, b in _OVERRUN.findall(file.extra_info)):
        if promised > present + 1 and promised not in _STREAMED_SIZES:  # one byte may be padding
            raise ReadError(
                path,
                f"the audio is truncated or its header is wrong: the header declares "
                f"{promised:,} bytes, and the file holds {present:,}",
            )


def _ogg_ends(path: Path) -> bool:
    """Whether the last page is whole, and marked as the end of the stream."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _MAX_OGG_PAGE))
        tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27:
        return False
    body = 27 + page[26]
    return bool(page[5] & 4) and len(page) >= body + sum(page[27:body])


def declared_length(file: soundfile.SoundFile) -> int | None:
    """The samples a channel that the header promises, or None where it does not say."""
    return None if file.frames == _UNKNOWN_LENGTH else int(file.frames)


def is_unmeasured_mp3(path: Path) -> bool:
    """Without a Xing or Info frame, an MP3's length is a guess from its size and first bit rate."""
    if path.suffix.lower() != ".mp3":
        return False
    with path.open("rb") as file:
        tag = file.read(10)
        tag_size = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
        file.seek(10 + tag_size if tag.startswith(b"ID3") else 0)
        first_frame = file.read(64)
    return first_frame.startswith(b"\xff") and b"Xing" not in first_frame and b"Info" not in first_frame

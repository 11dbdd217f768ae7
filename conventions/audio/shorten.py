"""Decode a SPHERE file that is compressed with shorten.

A stream does not state its length, and a few bytes of one can expand to gigabytes. The decoder cannot be
stopped part-way, so it runs in a process of its own, with only the memory that the header calls for.
"""

import subprocess
import sys
from pathlib import Path

import desphere

from conventions.support.errors import ReadError
from conventions.support.limits import SHORTEN_SAMPLES

_BYTES_TO_START = 200_000_000
_BYTES_A_SAMPLE = 100
_REFUSED = 3


def as_wav(path: Path, header: desphere.SphereHeader) -> bytes:
    samples = header.sample_count * header.channel_count
    if samples > SHORTEN_SAMPLES:
        raise ReadError(
            path,
            f"the header declares {samples:,} samples, and the limit for shorten is "
            f"{SHORTEN_SAMPLES:,}; convert the file to WAV or FLAC",
        )
    # -P keeps the current folder off the import path.
    command = [sys.executable, "-P", "-m", __name__, str(_BYTES_TO_START + _BYTES_A_SAMPLE * samples)]
    with path.open("rb") as file:
        decoder = subprocess.run(command, stdin=file, capture_output=True, check=False)
    if decoder.returncode:
        overrun = f"it ran out of memory, so it may hold far more than the {samples:,} samples in its header"
        cause = decoder.stdout.decode(errors="replace") if decoder.returncode == _REFUSED else overrun
        raise ReadError(path, f"cannot decode the SPHERE audio: {cause}")
    return decoder.stdout


def _decode_standard_input(memory: int) -> int:
    if sys.platform == "linux":
        import resource

        _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if ceiling == resource.RLIM_INFINITY or memory < ceiling:
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        sys.stdout.buffer.write(desphere.transcode_bytes(sys.stdin.buffer.read()))
    except desphere.DesphereError as error:
        sys.stdout.buffer.write(str(error).encode())
        return _REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(_decode_standard_input(int(sys.argv[1])))

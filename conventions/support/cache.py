"""A cache in the user's own folder. Whatever state it is in, results are the same."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec

from platformdirs import user_cache_path

from conventions.support.errors import WriteError
from conventions.support.stamps import stamp


def cached(kind: str, key: bytes, build: Callable[[], bytes]) -> bytes:
    """What `build` returns. `key` must hold everything that the result depends on."""
    digest = sha256(key).digest()
    path = user_cache_path("conventions") / f"{kind}-{digest.hex()[:24]}"
    with suppress(OSError):
        stored = path.read_bytes()
        seal, content = stored[:32], stored[32:]
        if seal == sha256(digest + content).digest():
            return content

    from conventions.support.writing import write_bytes

    content = build()
    with suppress(OSError, WriteError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_bytes(path, sha256(digest + content).digest() + content)
    return content


def installation(package: str) -> str:
    """For a key: it changes whenever the package is installed again, and costs no import."""
    found = find_spec(package)
    return stamp(found.origin) if found and found.origin else ""

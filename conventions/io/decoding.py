"""From a file to its text, within the limits."""

import codecs
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import webencodings

from conventions.io.structure import refuse_other_kind
from conventions.model.source import Source, is_compressed
from conventions.support import limits
from conventions.support.errors import ConfigError, ReadError
from conventions.support.inputs import add_inputs

_HEAD_BYTES = 32_768
_XML_ENCODING = rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)"""


def load_source(path: Path, encoding: str = "utf-8") -> Source:
    add_inputs([path])
    try:
        with open(path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            if size > limits.FILE_BYTES:
                raise ReadError(path, f"the file is over the limit of {limits.FILE_BYTES:,} bytes")
            stored = file.read()
    except OSError as error:
        raise ReadError(path, f"cannot be read: {error.strerror}") from None
    return decode_source(path, stored, encoding)


def load_head(path: Path, encoding: str) -> Source | None:
    """A file's first lines, only to tell what kind it is. None if it cannot be read."""
    import gzip
    import zlib

    try:
        with gzip.open(path) if is_compressed(path) else open(path, "rb") as file:
            stored = file.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return None
    text, _ = webencodings.decode(stored, _encoding(encoding))
    return Source(path, (len(stored) == _HEAD_BYTES and text.rpartition("\n")[0]) or text)


def decode_source(path: Path, stored: bytes, encoding: str = "utf-8") -> Source:
    """A byte-order mark overrides `encoding`. XML that is not UTF-8 is read as it declares."""
    content = _decompress(path, stored) if is_compressed(path) else stored
    try:
        text, used = webencodings.decode(content, _encoding(encoding), errors="strict")
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and (declared := re.match(_XML_ENCODING, content)):
            with suppress(ConfigError):
                if (name := declared[1].decode().lower()) != encoding:
                    return decode_source(path, stored, name)
        # No encoding would help with such a file.
        refuse_other_kind(path, content[:1000].decode("latin-1"))
        readable = Source(path, error.object[: error.start].decode(error.encoding, "replace"))
        # Python calls each one-byte encoding `charmap`.
        name = encoding if error.encoding == "charmap" else error.encoding
        likely = "utf-16-le" if b"\0" in content[:1000] else "cp1252" if name == "utf-8" else "utf-8"
        cause = (
            f"byte 0x{error.object[error.start]:02X} is not {name} text;"
            f" save this file as UTF-8, or give it alone with its encoding, as in --encoding {likely}"
        )
        raise readable.error(cause, len(readable.text)) from None
    source = Source(path, text, used.codec_info.name, stored)
    if "\0" in text:
        refuse_other_kind(path, content[:1000].decode("latin-1"))
        cause = "holds a zero byte, so it is not text; if it is UTF-16 with no mark, use --encoding utf-16-le"
        raise source.error(cause, text.index("\0"))
    _refuse_long_lines(source)
    return source


@cache
def _encoding(name: str) -> object:
    # Python's names and meanings: the web's lack `latin-1`, and take `ascii` for cp1252.
    try:
        "".encode(name)
    except LookupError:
        raise ConfigError(f"unknown encoding `{name}`; try utf-8, utf-16, cp1252 or latin-1") from None
    return webencodings.Encoding(name, codecs.lookup(name))


def _decompress(path: Path, stored: bytes) -> bytes:
    import gzip
    import zlib
    from io import BytesIO

    limit = min(limits.FILE_BYTES, max(limits.GZIP_BYTES_AT_ANY_RATIO, limits.GZIP_RATIO * len(stored)))
    content = BytesIO()
    try:
        with gzip.open(BytesIO(stored)) as file:
            while content.tell() <= limit and (block := file.read(1 << 20)):
                content.write(block)
    except (OSError, EOFError, zlib.error) as error:
        raise ReadError(path, f"is not a whole gzip file: {error}") from None
    if content.tell() > limit:
        raise ReadError(path, f"unpacks to over {limit:,} bytes, the limit for a gzip file of its size")
    return content.getvalue()


def _refuse_long_lines(source: Source) -> None:
    text, start, limit = source.text, 0, limits.LINE_CHARACTERS
    while len(text) - start > limit:
        last_end = max(text.rfind(end, start, start + limit + 1) for end in "\n\r")
        if last_end < 0:
            raise source.error(f"the line is over the limit of {limit:,} characters", start)
        start = last_end + 1

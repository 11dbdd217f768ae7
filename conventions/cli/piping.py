"""`check - --fix` as an editor's filter, whose output takes the place of the user's buffer."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout

from conventions.errors import ConventionsError


class Buffer:
    def __init__(self, content: bytes) -> None:
        self.content = content


@contextmanager
def filtering() -> Iterator[Buffer]:
    """Prints the buffer however the block ends: as it came, unless the block replaced its content.

    All else that the block prints goes to standard error.
    """
    buffer = Buffer(sys.stdin.buffer.read())
    sys.stdin = io.TextIOWrapper(io.BytesIO(buffer.content))
    # Vim's `:%!` and Emacs's `M-|` join the two streams, and any message would become part of the text.
    joined = not sys.stdout.isatty() and os.path.sameopenfile(sys.stdout.fileno(), sys.stderr.fileno())
    try:
        with ExitStack() as stack:
            if joined:
                stack.enter_context(redirect_stderr(io.StringIO()))
            stack.enter_context(redirect_stdout(sys.stderr))
            yield buffer
    except ConventionsError as error:
        if joined:
            raise SystemExit(error.exit_code) from None
        raise
    finally:
        sys.stdout.buffer.write(buffer.content)
        sys.stdout.flush()

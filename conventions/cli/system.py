"""What Unix's shells and terminals do for a command, and Windows' leave to it."""

import os
import sys
from collections.abc import Sequence

from conventions.support.errors import ReadError


def expand_wildcards(argument: str) -> list[str]:
    """The files that `*` and `?` stand for on Windows, where no name holds either. Else the argument.

    Raises a `ReadError` if there is none, or for the quote that Windows leaves of `"folder\\"`.
    """
    if sys.platform != "win32":
        return [argument]
    if '"' in argument:
        raise ReadError(argument, "a backslash before a closing quote undoes the quote; leave it out")
    if not {"*", "?"}.intersection(argument.removeprefix("\\\\?\\")):
        return [argument]

    from glob import glob

    if not (paths := sorted(glob(argument.replace("[", "[[]"), recursive=True))):
        raise ReadError(argument, "no file or folder matches")
    return paths


def shows_color() -> bool:
    """Whether standard output takes colour codes. Windows' old console is asked to."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()
    return True


def are_streams_joined() -> bool:
    """Whether standard output and standard error go to one file or pipe, as after `2>&1`."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Here `sameopenfile` takes any two pipes for one.
        handles = (ctypes.c_void_p(msvcrt.get_osfhandle(number)) for number in (1, 2))
        return bool(ctypes.WinDLL("kernelbase").CompareObjectHandles(*handles))
    return os.path.sameopenfile(1, 2)


def as_typed(arguments: Sequence[str]) -> str:
    """The arguments as one would type them in this system's shell."""
    from shlex import join
    from subprocess import list2cmdline

    return list2cmdline(arguments) if sys.platform == "win32" else join(arguments)

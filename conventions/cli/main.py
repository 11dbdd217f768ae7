"""Running a command, and turning errors into messages and exit codes."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from conventions.cli.editor_filter import as_editor_filter
from conventions.cli.output import print_message
from conventions.cli.parser import COMMANDS, make_parser
from conventions.support.crashes import blaming_plugins
from conventions.support.errors import ConventionsError
from conventions.support.inputs import recording_inputs


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # Reading makes millions of short-lived lists and almost no cycles.
    gc.set_threshold(200_000, 20, 20)
    # This spares the last collection a visit to all that was loaded.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with as_editor_filter(arguments), recording_inputs(), blaming_plugins():
            parsed = make_parser([name for name in arguments[:1] if name in COMMANDS]).parse_args(arguments)
            code: int = parsed.run(parsed) or 0
        sys.stdout.flush()
        return code
    except ConventionsError as error:
        print_message(error, "error")
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _discard_output()
        return 141
    except MemoryError:
        print_message("there is not enough memory for this input", "error")
        return 2
    except OSError as error:
        print_message(f"{error.filename or 'output'}: {error.strerror or error}", "error")
        _discard_output()
        return 2


def _discard_output() -> None:
    """Or Python would try to flush it again on exit, and print that failure too."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

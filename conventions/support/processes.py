"""Worker processes on this machine, which end when their parent does."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from threading import Thread
from typing import Any

from conventions.support.errors import ConventionsError
from conventions.support.pool import Done, Pool, run_batch
from conventions.support.termination import on_termination

FORKS = sys.platform == "linux"

_SECONDS_TO_STOP = 5

_work: Callable[[Any], Any]


@contextmanager
def process_pool(work: Callable[[Any], Any], processes: int) -> Iterator[Pool]:
    """Raises `ConventionsError` if a process is killed."""
    sys.stdout.flush()
    others = set(active_children())
    executor = ProcessPoolExecutor(processes, get_context("fork" if FORKS else None), _start_worker, (work,))

    def stop_workers() -> None:
        workers = set(active_children()) - others
        for worker in workers:
            worker.terminate()
        # Once this process has ended, their drafts must be gone too.
        for worker in workers:
            worker.join(_SECONDS_TO_STOP)

    with on_termination(stop_workers):
        try:
            yield Pool(lambda items: executor.submit(_run, items).result, processes, 3 * processes)
        except BrokenExecutor as error:
            raise ConventionsError(
                "a worker process was killed, perhaps for lack of memory; try --jobs 1"
            ) from error
        finally:
            executor.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    # A collection would write to all that was inherited, and so copy it.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    # A signal that this thread took would not wake the main one, which runs the handlers.
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    if parent := parent_process():
        parent.join()
        # By a signal, so that a draft is removed first.
        os.kill(os.getpid(), signal.SIGTERM)


def _run(items: Sequence[Any]) -> Done:
    return run_batch(_work, items)

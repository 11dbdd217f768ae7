"""Spreading files over processes, with results in the order that one process would give."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from conventions.support.crashes import blaming_plugins
from conventions.support.errors import ConventionsError
from conventions.support.inputs import add_inputs, current_inputs, recording_inputs

Item = TypeVar("Item")
Result = TypeVar("Result")

# Below this many files for each process, starting the processes costs more than they save.
_FILES_WORTH_A_PROCESS = 100
_LARGEST_BATCH = 48
_SECONDS_TO_STOP = 5

_work: Callable[[Any], Any]


def ordered_map(work: Callable[[Item], Result], items: Sequence[Item], jobs: int = 1) -> Iterator[Result]:
    """`map`, in up to `jobs` processes, or one a core for 0. `work` and its results must pickle."""
    processes = min(jobs, len(items)) if jobs else min(usable_cores(), len(items) // _FILES_WORTH_A_PROCESS)
    if processes < 2:
        yield from map(work, items)
        return

    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    from conventions.support.termination import on_termination

    context = get_context("fork" if sys.platform == "linux" else None)
    # Done here, the first item loads the grammar and lexicon once for all forked processes.
    done = int(context.get_start_method() == "fork")
    yield from map(work, items[:done])
    sys.stdout.flush()
    size = max(1, min(_LARGEST_BATCH, len(items) // (4 * processes)))
    others = set(active_children())
    pool = ProcessPoolExecutor(processes, context, _start_worker, (work,))
    pending: deque[Future[tuple[list[Result], set[str]]]] = deque()

    def next_results() -> list[Result]:
        results, inputs = pending.popleft().result()
        add_inputs(inputs)
        return results

    def stop_workers() -> None:
        workers = set(active_children()) - others
        for worker in workers:
            worker.terminate()
        # Once this process has ended, their drafts must be gone too.
        for worker in workers:
            worker.join(_SECONDS_TO_STOP)

    with on_termination(stop_workers):
        try:
            for first in range(done, len(items), size):
                pending.append(pool.submit(_run_batch, items[first : first + size]))
                # A short queue keeps memory flat however many files there are.
                if len(pending) > 3 * processes:
                    yield from next_results()
            while pending:
                yield from next_results()
        except BrokenExecutor as error:
            raise ConventionsError(
                "a worker process was killed, perhaps for lack of memory; try --jobs 1"
            ) from error
        finally:
            pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker(work: Callable[[Any], Any]) -> None:
    from threading import Thread

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    from multiprocessing import parent_process

    # A signal that this thread took would not wake the main one, which runs the handlers.
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    if parent := parent_process():
        parent.join()
        # By a signal, so that a draft is removed first.
        os.kill(os.getpid(), signal.SIGTERM)


def _run_batch(items: Sequence[Any]) -> tuple[list[Any], set[str]]:
    """The results, and the files that were read for them."""
    with recording_inputs(afresh=True), blaming_plugins():
        return [_work(item) for item in items], current_inputs()

"""Sharing numpy's work among threads, which it allows by releasing the interpreter's lock."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def threaded_map(work: Callable[[Item], Result], items: Sequence[Item], jobs: int) -> list[Result]:
    if jobs < 2 or len(items) < 2:
        return list(map(work, items))
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(jobs)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)

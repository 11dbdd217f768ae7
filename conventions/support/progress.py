"""How a long job lets its caller show progress."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Step = TypeVar("Step")


class Progress(Protocol):
    """Passes a job's steps through, and may show how many of `total` are done."""

    def __call__(self, steps: Iterable[Step], total: int, description: str, /) -> Iterable[Step]: ...


def no_progress(steps: Iterable[Step], total: int, description: str) -> Iterable[Step]:
    return steps

"""Timing whole processes side by side."""

import argparse
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[object]

CONVENTIONS = Path(sys.executable).with_name("conventions")

# A process inherits the peak memory of its parent, so a small one starts each command and reports on it.
_LAUNCHER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
wall = time.perf_counter() - started
print(os.waitstatus_to_exitcode(status), wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""
# Users' Pythons keep their bytecode and buffer their output.
_ENVIRONMENT = {
    k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float
    """The peak of the largest process."""


def arguments(description: str | None) -> argparse.Namespace:
    """`data` and `runs`, which every benchmark takes."""
    parser = argparse.ArgumentParser(description=description)
    data = os.environ.get("CONVENTIONS_TEST_DATA")
    parser.add_argument(
        "data", nargs="?" if data else None, type=Path, default=data, help="holds switchboard/"
    )
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    return parser.parse_args()


def measure(command: Command) -> Cost:
    launch = [sys.executable, "-c", _LAUNCHER, *map(str, command)]
    run = subprocess.run(launch, capture_output=True, text=True, env=_ENVIRONMENT, check=False)
    code, *cost = run.stdout.split() or ["failed"]
    # A linter exits 1 when it has findings.
    if code not in ("0", "1") or "Traceback" in run.stderr:
        raise SystemExit(f"{list(map(str, command))} failed:\n{run.stderr}")
    return Cost(*map(float, cost))


def race(title: str, commands: Mapping[str, Command], runs: int) -> dict[str, Cost]:
    """Print each command's best cost, and its ratio to the first's. They take turns, to share any noise."""
    rounds = [{name: measure(command) for name, command in commands.items()} for _ in range(runs)]
    best = {name: Cost(*map(min, zip(*(each[name] for each in rounds), strict=True))) for name in commands}
    first = next(iter(best.values()))
    print(f"\n{title}")
    for name, cost in best.items():
        wall = f"{cost.wall:7.3f} s wall ({cost.wall / first.wall:6.2f}×)"
        cpu = f"{cost.cpu:7.3f} s CPU ({cost.cpu / first.cpu:6.2f}×)"
        print(f"  {name:34}{wall}  {cpu}  {cost.megabytes:6.0f} MB", flush=True)
    return best

"""Validators' output and real-time rates from a work log, as ISIP's `get_val_stats` gave them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from functools import partial
from itertools import combinations
from typing import Literal, NamedTuple, Unpack

from conventions.audio.folder import name_key
from conventions.checking.checker import Checker
from conventions.corpus.log_table import LogRow, read_work_log, without_log_columns
from conventions.io.cells import DateOrder, DecimalMark, TimeUnit, label_key
from conventions.model.time import SECOND
from conventions.settings.options import Options, PathName, Paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ReadError, unknown_name
from conventions.support.parallel import ordered_map
from conventions.support.terminal import counted

Period = Literal["day", "week", "month", "year"]

PERIODS: dict[str, Callable[[date], str]] = {
    "day": date.isoformat,
    "week": lambda day: "{}-W{:02}".format(*day.isocalendar()),
    "month": lambda day: day.isoformat()[:7],
    "year": lambda day: day.isoformat()[:4],
}
_HOUR = 3600
_MOST_NAMED = 10


class Work(NamedTuple):
    """Of one validator in a period or on a task. None stands for all of them."""

    validator: str | None
    period: str | None
    task: str | None
    conversations: float
    """Those finished. One side of two is half a conversation."""
    data_hours: float
    hours_spent: float
    real_time_rate: float | None
    """Hours spent for each hour of data."""
    findings: float
    findings_per_hour: float | None
    """For each hour of data."""


class WorkStats(NamedTuple):
    total: Work
    validators: list[Work]
    periods: list[Work]
    tasks: list[Work]
    unmatched: list[str]
    """The log's conversations that have no timed transcript. Their rows count in no rate or total."""
    notes: list[str]
    unmatched_hours: dict[str, float]
    """The hours that each validator spent on those."""

    def as_json(self) -> dict[str, object]:
        lists = {
            name: [w._asdict() for w in getattr(self, name)] for name in ("validators", "periods", "tasks")
        }
        return self._asdict() | {"total": self.total._asdict()} | lists


class _Side(NamedTuple):
    path: str
    recording: str
    label: str
    names: list[str]
    """The other names that a log may give it."""
    seconds: float
    findings: int


def work_stats(
    paths: Paths,
    work_log: PathName,
    *,
    period: Period = "week",
    since: date | None = None,
    until: date | None = None,
    date_order: DateOrder | None = None,
    time_unit: TimeUnit | None = None,
    decimal_mark: DecimalMark | None = None,
    **options: Unpack[Options],
) -> WorkStats:
    """The log says who spent how long; the transcripts give each conversation's length and findings."""
    if period not in PERIODS:
        raise unknown_name("period", period, PERIODS)
    workspace = Workspace(without_log_columns(options))
    log = read_work_log(*Workspace(options).load(work_log), date_order, time_unit, decimal_mark)
    files = workspace.find(paths)
    measured = ordered_map(partial(_sides_of, Checker(workspace)), files, workspace.jobs_for(files))
    corpus = _Corpus([side for sides in measured for side in sides])

    def is_counted(day: date) -> bool:
        return (since or date.min) <= day <= (until or date.max)

    unmatched = sorted({each.conversation for each in log if not corpus.sides(each.conversation)})
    unmatched_hours: dict[str, float] = {}
    for each in sorted(log):
        if is_counted(each.day) and not corpus.sides(each.conversation):
            unmatched_hours[each.validator] = unmatched_hours.get(each.validator, 0) + each.seconds / _HOUR
    log = [each for each in log if corpus.sides(each.conversation)]
    if not log:
        raise ReadError(work_log, f"no conversation, such as `{unmatched[0]}`, has a timed transcript here")
    notes = files.left_out.lines()
    if unmatched:
        amount = counted(len(unmatched), "conversation")
        listed = ", ".join(unmatched[:_MOST_NAMED]) + ", …" * (len(unmatched) > _MOST_NAMED)
        notes.append(f"left out {amount} with no timed transcript: {listed}")
    overall, by_task = (
        [each for each in corpus.credits(log, apart) if is_counted(each.day)] for apart in (False, True)
    )
    return WorkStats(
        _total((None, None, None), overall),
        _totals(overall, lambda each: (each.validator, None, None)),
        _totals(overall, lambda each: (each.validator, PERIODS[period](each.day), None)),
        _totals(by_task, lambda each: (each.validator, None, each.task))
        if any(each.task for each in log)
        else [],
        unmatched,
        notes,
        unmatched_hours,
    )


def _sides_of(checker: Checker, path: str) -> list[_Side]:
    transcript = checker.workspace.open(path)
    tiers = [tier for tier in transcript.document.tiers if tier.timed and len(tier)]
    findings = Counter((f.recording or "", f.speaker or "", f.tier or "") for f in checker.check(transcript))
    file = transcript.document.path
    is_one_recording = len({tier.recording for tier in tiers}) == 1
    sides = [
        _Side(
            path,
            tier.recording or file.stem,
            tier.channel or tier.speaker or tier.name,
            [file.name, file.stem] if is_one_recording else [],
            max(tier.ends) / SECOND,
            # Of tiers that nothing tells apart, the first takes the findings.
            findings.pop((tier.recording, tier.speaker, tier.name), 0),
        )
        for tier in tiers
    ]
    # It also takes those that belong to no timed tier.
    return [side._replace(findings=side.findings + findings.total()) for side in sides[:1]] + sides[1:]


class _Credit(NamedTuple):
    """What one row of the log earns on one side."""

    validator: str
    task: str
    day: date
    conversations: float
    data_seconds: float
    seconds: float
    findings: float


class _Corpus:
    def __init__(self, sides: Sequence[_Side]) -> None:
        self._sides = sides
        self._in_recording: dict[str, list[int]] = {}
        self._named: dict[str, list[int]] = {}
        for at, side in enumerate(sides):
            self._in_recording.setdefault(side.recording, []).append(at)
            names = [side.recording, f"{side.recording} {side.label}", *side.names]
            keys = {name_key(label_key(name)) for name in names}
            # `2001` for `sw2001`.
            for key in keys.union(key.partition(" ")[2] for key in keys if not key[:1].isdigit()):
                self._named.setdefault(key, []).append(at)

    def sides(self, name: str) -> list[int]:
        found = self._named.get(name_key(label_key(name)) or name, [])
        for one, other in combinations((self._sides[at] for at in found), 2):
            if one.recording != other.recording or (one.label == other.label and one.path != other.path):
                raise ConfigError(f"the work log's `{name}` could be in {one.path} or in {other.path}")
        return found

    def credits(self, log: Sequence[LogRow], tasks_apart: bool) -> Iterator[_Credit]:
        """A validator earns a side once: sittings share it by their length, and the last finishes it."""
        sittings: dict[tuple[str, str, int], list[LogRow]] = {}
        for each in sorted(log, key=lambda each: each.day):
            sides = self.sides(each.conversation)
            for at in sides:
                key = each.validator, each.task if tasks_apart else "", at
                sittings.setdefault(key, []).append(each._replace(seconds=each.seconds / len(sides)))
        for (*_, at), rows in sittings.items():
            side, spent = self._sides[at], sum(each.seconds for each in rows)
            together = [self._sides[other].seconds for other in self._in_recording[side.recording]]
            for number, each in enumerate(rows, 1):
                share = each.seconds / spent if spent else 1 / len(rows)
                finished, data = (number == len(rows)) / len(together), share * max(together) / len(together)
                yield _Credit(
                    each.validator, each.task, each.day, finished, data, each.seconds, share * side.findings
                )


_Labels = tuple[str | None, str | None, str | None]


def _totals(credits: Iterable[_Credit], labels: Callable[[_Credit], _Labels]) -> list[Work]:
    grouped: dict[_Labels, list[_Credit]] = {}
    for each in credits:
        grouped.setdefault(labels(each), []).append(each)
    return [_total(key, grouped[key]) for key in sorted(grouped)]


def _total(labels: _Labels, credits: Sequence[_Credit]) -> Work:
    data, spent = sum(c.data_seconds for c in credits) / _HOUR, sum(c.seconds for c in credits) / _HOUR
    finished, findings = sum(c.conversations for c in credits), sum(c.findings for c in credits)
    rate, density = (amount / data if data else None for amount in (spent, findings))
    return Work(*labels, round(finished, 9), data, spent, rate, round(findings, 9), density)

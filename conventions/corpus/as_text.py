"""A corpus's figures and its work log as lines for a terminal."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from conventions.corpus.histogram import trimmed
from conventions.corpus.stats import Stats
from conventions.support.terminal import table

if TYPE_CHECKING:
    from conventions.corpus.work_log import Work, WorkStats

_WORK_HEADINGS = ("conversations", "data hours", "hours spent", "x real time", "findings", "an hour")


def stats_lines(stats: Stats) -> Iterator[str]:
    rows = stats.figures()
    if stats.markup:
        rows += [("", "", ""), ("Markup", "", "")]
        rows += [(f"  {name}", f"{number:,}", "") for name, number in stats.markup.items()]
    if stats.one_word:
        rows += [("", "", ""), ("One-word utterances", f"{stats.one_word_utterances:,}", "cumulative")]
        rows += [(f"  {word}", f"{number:,}", f"{share:6.1%}") for word, number, share in stats.one_word]
    yield from _figures(rows)
    for histogram in stats.histograms.values():
        yield from ("", *histogram.lines())


def work_lines(stats: Stats, work: "WorkStats") -> Iterator[str]:
    yield from _figures(stats.figures())
    yield from _work_table([*work.validators, work.total], ["validator"])
    yield from _work_table(work.periods, ["validator", "period"])
    yield from _work_table(work.tasks, ["validator", "task"])
    if work.unmatched_hours:
        yield from ("", "Further hours spent, on conversations with no timed transcript here:")
        yield from (f"  {name}  {hours:,.2f}" for name, hours in work.unmatched_hours.items())


def _figures(rows: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    return table([(label.ljust(27), value.rjust(11), remark) for label, value, remark in rows], "<><")


def _work_table(works: Sequence["Work"], labels: list[str]) -> list[str]:
    rows = [
        [
            *("(all)" if (name := getattr(work, label)) is None else name or "-" for label in labels),
            trimmed(work.conversations),
            f"{work.data_hours:,.3f}",
            f"{work.hours_spent:,.2f}",
            "-" if work.real_time_rate is None else f"{work.real_time_rate:,.1f}",
            f"{work.findings:,.0f}",
            "-" if work.findings_per_hour is None else f"{work.findings_per_hour:,.1f}",
        ]
        for work in works
    ]
    alignments = "<" * len(labels) + ">" * len(_WORK_HEADINGS)
    return ["", *table([[*labels, *_WORK_HEADINGS], *rows], alignments)] if rows else []

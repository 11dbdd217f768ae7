"""Audits, balance and variance as lines for a terminal."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

from conventions.support.terminal import LINE_WIDTH, counted, first_few, percent, table
from conventions.testset.audit import Audit, Size
from conventions.testset.balance import Balance, Spread
from conventions.testset.variance import Variance

_MOST_EXAMPLES = 10
_MOST_NAMES = 200
_MOST_ROWS = 40
_REST = ", which --output-format json lists"


def audit_lines(audit: Audit) -> Iterator[str]:
    if audit.train:
        yield f"Training set: {_size(audit.train)}"
    yield f"Test set: {_size(audit.test)}"
    if audit.train and audit.train.speakers and audit.test.speakers:
        yield from _listed("Speakers in both sets", audit.overlap)
        if 1 < audit.test.files <= _MOST_EXAMPLES:
            yield from (f"  {len(names):,} in {path}" for path, names in audit.overlap_by_file.items())
        yield f"Training speakers not in the test set: {len(audit.clean_speakers):,}"
    if (shared := audit.shared_sentences) is not None:
        yield f"Sentences in both sets: {len(shared) or 'none'}"
        yield from _some([f"{each.test[0]} and {each.train[0]}: {each.text[:LINE_WIDTH]}" for each in shared])
    if audit.repeated_ids:
        yield from _listed("Ids that the test set repeats", audit.repeated_ids)
    if audit.miscounts:
        yield f"Unexpected counts: {len(audit.miscounts):,}"
        yield from _some(
            f"{who or 'the test set'} has {counted(found, what[:-1])}, not {expected:,}"
            for what, who, expected, found in audit.miscounts
        )
    if audit.missing_audio is not None:
        yield from _listed("Missing audio", audit.missing_audio)
    if found := audit.out_of_vocabulary:
        amount = f"{sum(found.unknown.values()):,} of {counted(found.words, 'word')}"
        yield f"Out of vocabulary: {percent(found.rate)} ({amount})"
        yield from _wrapped([f"{word}×{times}" for word, times in found.unknown.items()], 2 * _MOST_EXAMPLES)
    if audit.balance.groups or audit.balance.spreads:
        yield ""
        yield from balance_lines(audit.balance)


def balance_lines(balance: Balance) -> Iterator[str]:
    for name, counts in balance.groups.items():
        yield f"Speakers by {name}: {', '.join(f'{label} {number:,}' for label, number in counts.items())}"
    groups, figures = list(balance.groups), list(balance.spreads)
    if not figures:
        return
    rows = [["speaker", *groups, *figures]]
    for name, row in balance.speakers.items() if len(balance.speakers) <= _MOST_ROWS else ():
        rows.append([name, *(_cell(column, row.get(column)) for column in (*groups, *figures))])
    for at, label in enumerate(Spread._fields):
        cells = [_cell(name, spread[at]) for name, spread in balance.spreads.items()]
        rows.append([f"({label})", *[""] * len(groups), *cells])
    yield from table(rows, "<" * (1 + len(groups)) + ">" * len(figures))


def variance_lines(systems: Sequence[Variance]) -> Iterator[str]:
    for number, system in enumerate(systems):
        if number:
            yield ""
        sizes = f"{counted(system.utterances, 'utterance')}, {counted(system.speakers, 'speaker')}"
        kinds = f"{system.shared_sentences:,} shared, {system.repeated_sentences:,} repeated"
        yield f"{system.name}: mean {system.mean:.4g}; {sizes}, {system.sentences:,} sentences ({kinds})"
        rows = [
            [source, f"{variance:.4g}", f"{error:.2g}", f"{variance**0.5:.3g}", f"{share:.0%}"]
            for source, variance, error, share in system.components
        ]
        yield from table([["source", "variance", "standard error", "deviation", "share"], *rows], "<>>>>")


def _size(size: Size) -> str:
    utterances = f", {counted(size.utterances, 'utterance')}" if size.utterances else ""
    return counted(size.speakers, "speaker") + utterances


def _listed(title: str, names: Sequence[str]) -> Iterator[str]:
    yield f"{title}: {len(names) or 'none'}"
    yield from _wrapped(names, _MOST_NAMES)


def _wrapped(names: Sequence[str], most: int) -> Iterator[str]:
    shown = first_few(names, most, _REST)
    lines = wrap(", ".join(shown[:most]), LINE_WIDTH, break_on_hyphens=False)
    return (f"  {line}" for line in [*lines, *shown[most:]])


def _some(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in first_few(list(lines), _MOST_EXAMPLES, _REST))


def _cell(column: str, value: str | float | None) -> str:
    if value is None or isinstance(value, str):
        return value or "-"
    if column == "oov_rate":
        return percent(value)
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"

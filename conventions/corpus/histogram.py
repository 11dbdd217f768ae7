"""Histograms whose bins suit the data, and their drawing in a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate, count
from typing import NamedTuple

_MOST_BINS = 60
_SHARE_IN_VIEW = 0.995
_ROWS = 6
_EIGHTHS = " ▁▂▃▄▅▆▇█"


class Histogram(NamedTuple):
    """`counts[i]` utterances have a value from `i * step` up to, but not including, the next step."""

    title: str
    step: float
    counts: list[int]
    open_ended: bool
    """The last bin also holds everything above it."""

    @classmethod
    def of(cls, title: str, tally: Mapping[int, int], per_unit: int = 1) -> "Histogram":
        """From a count for each value, where a value is a whole number of `1 / per_unit`."""
        values = sorted(tally)
        in_view = _SHARE_IN_VIEW * sum(tally.values())
        so_far = accumulate(tally[value] for value in values)
        edge = next((value for value, seen in zip(values, so_far, strict=True) if seen >= in_view), 0)
        width = next(width for width in _round_numbers() if edge // width < _MOST_BINS)
        last = edge // width + 1
        bins: Counter[int] = Counter()
        for value in values:
            bins[min(value // width, last)] += tally[value]
        counts = [bins[index] for index in range(max(bins, default=-1) + 1)]
        return cls(title, width / per_unit, counts, last in bins)

    def edge(self, index: int) -> str:
        """Where a bin starts."""
        return trimmed(index * self.step)

    def ticks(self, most: int) -> range:
        """The bins to label on an axis."""
        every = next(every for every in _round_numbers() if len(self.counts) <= most * every)
        return range(0, len(self.counts), every)

    def lines(self) -> list[str]:
        """Upright bars, within 80 columns."""
        peak, width = max(self.counts), min(4, _MOST_BINS // len(self.counts) or 1)
        # Rounded up, so that a bin with anything in it shows.
        heights = [-(-8 * _ROWS * number // peak) for number in self.counts]
        lines = [self.title]
        for row in reversed(range(_ROWS)):
            bars = "".join(_EIGHTHS[min(8, max(0, height - 8 * row))] * width for height in heights)
            lines.append(f"{peak:>9,} ┤{bars}" if row == _ROWS - 1 else f"{'│':>11}{bars}")
        ticks = self.ticks(max(1, len(self.counts) * width // max(4, len(self.edge(len(self.counts))) + 3)))
        space = ticks.step * width
        axis = "".join("┬".ljust(space, "─") for _ in ticks)[: len(self.counts) * width]
        lines.append(f"{0:>9} └{axis}{'▸' if self.open_ended else ''}")
        lines.append(" " * 11 + "".join(self.edge(tick).ljust(space) for tick in ticks))
        return list(map(str.rstrip, lines))


def trimmed(number: float) -> str:
    """With two decimals at most, and no zeros after the last."""
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def _round_numbers() -> Iterator[int]:
    return (digit * 10**power for power in count() for digit in (1, 2, 5))

"""Putting a hypothesis in the reference's words, wherever the two write the same speech differently.

The reference never changes, so no hypothesis can change its count, and the aligner gets plain sequences.
"""

import re
from collections.abc import Iterator, Sequence
from operator import add
from typing import NamedTuple

from conventions.normalizing.notation import is_fragment, spelling_of
from conventions.normalizing.spellings import Saying, Spellings
from conventions.normalizing.units import WRITTEN, Shorthand
from conventions.support.matching_blocks import matching_blocks

# Fewer words that both sides share may do so by chance, inside a numeral's reading.
_ANCHOR = 3
# How many units, on both sides together, may lie between two places where they agree.
_FURTHEST = 24
_LONGEST_LINK = 60
_DIGIT_GROUP = re.compile(r"\d+(?:[.,]\d+)*")


class _Link(NamedTuple):
    """Units of the two sides with the same letters."""

    said_end: int
    heard_end: int
    said: tuple[Saying, ...]
    heard: tuple[Saying, ...]


def respellings(
    spellings: Spellings, units: Sequence[list[str]], shown: Sequence[list[str]]
) -> dict[int, str]:
    """The words, if any, to put in place of some units of the hypothesis, by their index.

    `units` holds the reference's and the hypothesis's, and `shown` what `spellings.shown` gives for those.
    """
    said, heard = shown
    if said == heard:
        return {}
    pair, flexible = _Pair(spellings, units, shown), spellings.flexible
    for first, stop, heard_first, heard_stop in _stretches(said, heard):
        one, other = said[first:stop], heard[heard_first:heard_stop]
        if not flexible.isdisjoint(one + other) or _may_join(one, other) or _may_join(other, one):
            pair.walk(first, stop, heard_first, heard_stop)
    return pair.changes


def _stretches(said: list[str], heard: list[str]) -> Iterator[tuple[int, int, int, int]]:
    """The start and stop, on each side, of each stretch that differs, with one shared word at either end."""
    first = heard_first = 0
    for start, heard_start, size in matching_blocks(said, heard):
        if size >= _ANCHOR or not size:
            if start or heard_start:
                yield first, start + 1, heard_first, heard_start + 1
            first, heard_first = start + size - 1, heard_start + size - 1
            if (start + size, heard_start + size) == (len(said), len(heard)):
                return


def _may_join(pieces: list[str], words: list[str]) -> bool:
    """Whether a word starts with two of the other side's. Where that is slow to tell, it may."""
    if len(pieces) > _FURTHEST:
        return True
    starts = tuple(map(add, pieces, pieces[1:]))
    return any([word.startswith(starts) for word in words])  # noqa: C419


class _Pair:
    def __init__(self, spellings: Spellings, units: Sequence[list[str]], shown: Sequence[list[str]]) -> None:
        self._spellings, self._units = spellings, units
        self._said, self._heard = shown
        self.changes: dict[int, str] = {}
        self._done = 0, 0

    def walk(self, at: int, stop: int, heard_at: int, heard_stop: int) -> None:
        """Go through a stretch from each place where the sides agree to the nearest next one."""
        stop, heard_stop = min(stop, len(self._said)), min(heard_stop, len(self._heard))
        said, heard = set(self._said[at:stop]), range(heard_at, heard_stop)
        at, heard_at = max(at, self._done[0]), max(heard_at, self._done[1])
        while at < stop and heard_at < heard_stop:
            at, heard_at = self._next_agreement(at, stop, heard_at, heard_stop)
        self._done = at, heard_at
        for index in heard:
            if self._heard[index][0] == WRITTEN and index not in self.changes:
                self._take_nearest_reading(index, said)

    def _next_agreement(self, at: int, stop: int, heard_at: int, heard_stop: int) -> tuple[int, int]:
        """Returns where it ends."""
        said, heard, initials = self._said, self._heard, self._spellings.initials
        for distance in range(min(_FURTHEST, stop - at + heard_stop - heard_at - 1)):
            for here in range(
                max(at, at + distance - heard_stop + heard_at + 1), min(stop, at + distance + 1)
            ):
                there = heard_at + distance - (here - at)
                one, other = said[here], heard[there]
                if one == other:
                    if one[0] == WRITTEN:
                        self.changes[there] = self._spellings.words[one]
                    elif one in self._spellings.opening_both and (end := self._link(here, there)):
                        return end
                    return here + 1, there + 1
                if not initials[one].isdisjoint(initials[other]) and (end := self._link(here, there)):
                    return end
        return at + _FURTHEST // 2, heard_at + _FURTHEST // 2

    def _link(self, here: int, there: int) -> tuple[int, int] | None:
        """If the sides write the same speech from these places, rewrite it and return where it ends."""
        if end := self._as_usual(here, there):
            return end
        links = list(self._links(_Link(here, there, (), ()), "", "", here + there + _LONGEST_LINK))
        # `9:00 o'clock` does not take the other side's `o'clock` twice.
        links.sort(
            key=lambda each: (
                self._go_on_alike(each.said_end, each.heard_end),
                each.said_end + each.heard_end,
            ),
            reverse=True,
        )
        for link in links:
            said, heard = self._units[0][here : link.said_end], self._units[1][there : link.heard_end]
            keys = ([key for reading in side for key in reading.keys] for side in (link.said, link.heard))
            if not self._spellings.differ_only_in_spacing(next(keys), next(keys), said + heard):
                continue
            if self._completes_fragment(here, there, link):
                continue
            if any(self._spellings.needs_accents(each, self._units) for each in said + heard):
                continue
            words = " ".join(map(self._spellings.words.__getitem__, said))
            if _mean_the_same(said, heard, link):
                words = " ".join(map(spelling_of, words.split())) if "(" in words else words
            elif words == " ".join(map(self._spellings.words.__getitem__, heard)):
                # The usual readings of `19:30` and `1930` would hide that they differ.
                words = " ".join(self._spellings.upper(_typed(each)) for each in heard)
            else:
                continue
            self.changes |= dict.fromkeys(range(there, link.heard_end), "") | {there: words}
            return link.said_end, link.heard_end
        return None

    def _as_usual(self, here: int, there: int) -> tuple[int, int] | None:
        """Most numerals face their usual words, and then there is nothing to search or to rewrite."""
        said, heard, words = self._said, self._heard, self._spellings.words
        if said[here][0] == WRITTEN:
            usual = words[said[here]].split()
            end = here + 1, there + len(usual)
            is_usual = heard[there : end[1]] == usual
        elif heard[there][0] == WRITTEN:
            usual = words[heard[there]].split()
            end = here + len(usual), there + 1
            is_usual = said[here : end[0]] == usual
        else:
            return None
        if not (usual and is_usual and self._go_on_alike(*end)):
            return None
        if heard[there][0] == WRITTEN:
            self.changes[there] = words[heard[there]]
        return end

    def _links(self, link: _Link, said: str, heard: str, limit: int) -> Iterator[_Link]:
        """Each way to go on until both sides have the same letters. The side with fewer takes a unit."""
        here, there = link.said_end, link.heard_end
        if said and said == heard:
            yield link
        elif here + there >= limit:
            return
        elif len(said) < len(heard) or (not said and not heard and self._heard[there][0] == WRITTEN):
            rest = heard[len(said) :]
            for each in self._spellings.readings_at(self._said, here) if here < len(self._said) else ():
                if each.letters.startswith(rest) or rest.startswith(each.letters):
                    longer = _Link(here + each.units, there, (*link.said, each), link.heard)
                    yield from self._links(longer, said + each.letters, heard, limit)
        else:
            rest = said[len(heard) :]
            for each in self._spellings.readings_at(self._heard, there) if there < len(self._heard) else ():
                if each.letters.startswith(rest) or rest.startswith(each.letters):
                    longer = _Link(here, there + each.units, link.said, (*link.heard, each))
                    yield from self._links(longer, said, heard + each.letters, limit)

    def _go_on_alike(self, here: int, there: int) -> bool:
        return self._said[here : here + 1] == self._heard[there : there + 1]

    def _completes_fragment(self, here: int, there: int, link: _Link) -> bool:
        """A fragment joins nothing, and a hypothesis's is a whole word only as in `pre- and post-tax`."""
        said, heard = self._said[here : link.said_end], self._heard[there : link.heard_end]
        cut = [[each for each in side if each[0] != WRITTEN and is_fragment(each)] for side in (said, heard)]
        if any(cut) and len(said) + len(heard) > 2:
            return True
        is_suspended = self._heard[there + 1 : there + 2] in (["AND"], ["OR"], ["TO"])
        return bool(cut[1]) and not cut[0] and not is_suspended

    def _take_nearest_reading(self, index: int, words: set[str]) -> None:
        """A numeral that is partly wrong is read as the reference's words show that it was said."""
        usual, *others = self._spellings.readings[self._heard[index]] or [Saying("", ())]

        def fit(reading: Saying) -> int:
            return 2 * len(words.intersection(reading.keys)) - len(reading.keys)

        # One whose words are all there was refused as a match, for what it means.
        better = [
            each
            for each in others
            if not each.is_loose
            and len(words.intersection(usual.keys)) < len(words.intersection(each.keys)) < len(set(each.keys))
        ]
        if better and fit(best := max(better, key=fit)) > fit(usual):
            self.changes[index] = best.text


def _mean_the_same(said: list[str], heard: list[str], link: _Link) -> bool:
    """Words may be any reading of a numeral. Two numerals must agree in more than a reading."""
    written = [[each for each in side if each[0] == WRITTEN] for side in (said, heard)]
    if not all(written):
        return True
    if any(each.is_loose for each in link.said + link.heard):
        return False
    if len(written[0] + written[1]) < len(said + heard):
        return True
    # `330` is not `3:30`, nor `25` `20 5`. A long number is a code, which may be cut anywhere.
    one, other = sorted((" ".join(map(_typed, side)) for side in written), key=_count_groups)
    is_cut = _count_groups(one) == 1 < _count_groups(other) and not re.fullmatch(
        r"\d(?:-\d){2,}|\d+:00", other
    )
    return not (is_cut and re.fullmatch(r"[1-9]\d{0,5}|\d+(?:,\d{3})+", one))


def _count_groups(typed: str) -> int:
    return len(_DIGIT_GROUP.findall(typed))


def _typed(unit: str) -> str:
    return Shorthand.unpacked(unit).typed if unit[0] == WRITTEN else unit

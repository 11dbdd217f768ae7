"""Texts as integers, in bulk: each distinct run of characters between spaces gets one number."""

import numpy as np

from conventions.scoring.ragged import Ints, Ragged

_SPACES = np.frombuffer(b" " * 8, "<u8")[0]
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)] + [0], np.uint64)
_SLOT_BITS = 19
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
# Small enough that a block's arrays stay in the processor's cache.
_TEXTS_IN_BLOCK = 4096


class _Numbers(dict[bytes, int]):
    def __missing__(self, chunk: bytes) -> int:
        self[chunk] = number = len(self)
        return number


class _Index:
    """A dictionary, with an array in front of it that answers for chunks of up to eight bytes."""

    def __init__(self) -> None:
        self._numbers = _Numbers()
        self._keys = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._answers = np.full(1 << _SLOT_BITS, -1, np.int32)

    def chunks(self) -> list[str]:
        """Each chunk seen, in the order of their numbers."""
        return b" ".join(self._numbers).decode().split(" ") if self._numbers else []

    def split(self, texts: list[str]) -> Ragged:
        """A row of numbers for each text."""
        values: list[Ints] = [np.empty(0, np.int32)]
        bounds: list[Ints] = [np.zeros(1, np.intp)]
        for first in range(0, len(texts), _TEXTS_IN_BLOCK):
            numbers, stops = self._split_block(texts[first : first + _TEXTS_IN_BLOCK])
            values.append(numbers)
            bounds.append(stops + bounds[-1][-1])
        return Ragged(np.concatenate(values), np.concatenate(bounds))

    def _split_block(self, texts: list[str]) -> tuple[Ints, Ints]:
        joined = "\n".join(["", *texts, " " * 8])
        if joined.count("\n") > len(texts) + 1:
            return self._split_block([text.replace("\n", " ") for text in texts])
        data = joined.encode()
        octets = np.frombuffer(data, np.uint8)
        is_break = octets == ord("\n")
        is_blank = is_break | (octets == ord(" "))
        edges = np.flatnonzero(is_blank[1:] != is_blank[:-1])
        edges += 1
        starts, stops = edges[::2].copy(), edges[1::2]
        return self._look_up(data, starts, stops), starts.searchsorted(np.flatnonzero(is_break)[1:])

    def _look_up(self, data: bytes, starts: Ints, stops: Ints) -> Ints:
        # A chunk's key is its bytes padded with spaces, which no chunk holds. Longer chunks get key 0.
        keys = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))[starts]
        keys ^= _SPACES
        keys &= _FIRST_BYTES.take(stops - starts, mode="clip")
        slots = ((keys * _SCRAMBLE) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)

        def numbers_at(places: Ints) -> list[int]:
            spans = zip(starts[places].tolist(), stops[places].tolist(), strict=True)
            return [self._numbers[data[start:stop]] for start, stop in spans]

        unknown = np.flatnonzero(self._keys.take(slots) != keys)
        free = unknown[self._keys.take(slots[unknown]) == 0]
        taken, firsts = np.unique(slots[free], return_index=True)
        self._keys[taken], self._answers[taken] = keys[free[firsts]], numbers_at(free[firsts])
        numbers: Ints = self._answers.take(slots)
        others = np.concatenate(
            [np.flatnonzero(keys == 0), unknown[self._keys.take(slots[unknown]) != keys[unknown]]]
        )
        numbers[others] = numbers_at(others)
        return numbers


def split_texts(texts: list[str]) -> tuple[list[str], Ragged]:
    """The distinct chunks, and for each text a row of indexes into them."""
    index = _Index()
    rows = index.split(texts)
    return index.chunks(), rows

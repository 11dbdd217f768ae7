"""Drawing distinct sentences for speakers, so that each speaker's totals come close to the same targets.

A speaker has a slot for each sentence to be drawn, and a slot has options: the candidates that may fill it.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from conventions.testset.components import Floats, Indexes

_STEPS_A_SLOT = 24
_OPTIONS_A_STEP = 40
_LARGE_POOL = 1000
_FREE = -1


class Draw:
    def __init__(self, sentence_of: Indexes, random: np.random.RandomState) -> None:
        self._sentence_of, self._random = sentence_of, random
        self._options: list[Indexes] = []
        self._chosen: list[int] = []
        self._slots_of: list[range] = []
        self._slot_with = np.full(sentence_of.max(initial=0) + 1, _FREE)

    @property
    def picks(self) -> list[list[int]]:
        """The candidates drawn for each speaker."""
        return [self._chosen[slots.start : slots.stop] for slots in self._slots_of]

    def add_speaker(self, options: Sequence[Indexes]) -> bool:
        """Fill a slot from each of `options`, or return False if too few sentences are left for that."""
        slots = range(len(self._options), len(self._options) + len(options))
        self._options += options
        self._chosen += [_FREE] * len(options)
        if all(map(self._fill, slots)):
            self._slots_of.append(slots)
            return True
        for slot in slots:
            self._release(slot)
        del self._options[slots.start :], self._chosen[slots.start :]
        return False

    def balance(self, deviations: Floats, interchangeable: bool) -> None:
        """Bring the sum of each speaker's rows of `deviations` close to zero.

        If all slots have the same options, speakers also trade, which works with no sentence to spare.
        """
        for _ in range(_STEPS_A_SLOT):
            for slots in self._slots_of:
                for slot in slots:
                    self._redraw(slot, slots[self._random.randint(len(slots))], slots, deviations)
                    if interchangeable:
                        self._trade(
                            slots, self._slots_of[self._random.randint(len(self._slots_of))], deviations
                        )

    def _fill(self, empty: int) -> bool:
        """Find a free sentence, if need be by moving other slots to theirs (an augmenting path)."""
        options = self._options[empty]
        # In a large pool a guess is nearly always free, and saves looking at every option for every slot.
        if len(options) > _LARGE_POOL:
            for guess in self._random.choice(options, _OPTIONS_A_STEP):
                if self._slot_with[self._sentence_of[guess]] == _FREE:
                    self._put(empty, guess)
                    return True
        wanted_by: dict[int, tuple[int, int]] = {}
        queue = deque([empty])
        while queue:
            slot = queue.popleft()
            options = self._options[slot]
            holders = self._slot_with[self._sentence_of[options]]
            free = options[holders == _FREE]
            if len(free):
                self._put(slot, self._random.choice(free))
                while slot != empty:
                    slot, candidate = wanted_by[slot]
                    self._put(slot, candidate)
                return True
            for holder, candidate in zip(holders.tolist(), options.tolist(), strict=True):
                if holder not in wanted_by:
                    wanted_by[holder] = slot, candidate
                    queue.append(holder)
        return False

    def _redraw(self, one: int, other: int, slots: range, deviations: Floats) -> None:
        """Refill two slots at once: one at a time soon sticks, as improving one total spoils another."""
        rest = deviations[[self._chosen[slot] for slot in slots if slot not in (one, other)]].sum(0)
        first = self._some_options(one)
        if one == other:
            self._put(one, first[np.square(rest + deviations[first]).sum(1).argmin()])
            return
        second = self._some_options(other)
        costs = np.square((rest + deviations[first])[:, None] + deviations[second]).sum(2)
        costs[self._sentence_of[first][:, None] == self._sentence_of[second]] = np.inf
        row, column = divmod(int(costs.argmin()), len(second))
        self._put(one, first[row])
        self._put(other, second[column])

    def _trade(self, ours: range, theirs: range, deviations: Floats) -> None:
        given, taken = (deviations[self._chosen[slots.start : slots.stop]] for slots in (ours, theirs))
        gains = taken[:_OPTIONS_A_STEP] - given[:_OPTIONS_A_STEP, None]
        changes = (gains * (gains + given.sum(0) - taken.sum(0))).sum(2)
        if ours != theirs and changes.min() < 0:
            row, column = divmod(int(changes.argmin()), changes.shape[1])
            one, other = ours[row], theirs[column]
            self._chosen[one], self._chosen[other] = self._chosen[other], self._chosen[one]
            self._slot_with[self._sentence_of[[self._chosen[one], self._chosen[other]]]] = one, other

    def _some_options(self, slot: int) -> Indexes:
        """The slot's own candidate first, so that it wins a tie, then some that are free."""
        options = self._options[slot]
        if len(options) > _OPTIONS_A_STEP:
            options = options[self._random.randint(len(options), size=_OPTIONS_A_STEP)]
        free = options[self._slot_with[self._sentence_of[options]] == _FREE]
        return np.concatenate(([self._chosen[slot]], free))

    def _put(self, slot: int, candidate: int) -> None:
        self._release(slot)
        self._chosen[slot] = int(candidate)
        self._slot_with[self._sentence_of[candidate]] = slot

    def _release(self, slot: int) -> None:
        if self._chosen[slot] != _FREE:
            self._slot_with[self._sentence_of[self._chosen[slot]]] = _FREE

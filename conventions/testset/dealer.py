"""Filling the parts of a test set: distinct sentences for each speaker, shared ones and repeated ones."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from conventions.support.errors import ConfigError, ContentError
from conventions.testset.casting import Cast, Takes
from conventions.testset.components import Floats, Indexes, numbered
from conventions.testset.draw import Draw
from conventions.testset.material import Entry
from conventions.testset.plan import Plan

Parts = dict[str, list[Entry]]


class Dealer(NamedTuple):
    entries: list[Entry]
    """Sorted by speaker, then in the order of recording."""
    cast: Cast
    plan: Plan
    random: np.random.RandomState
    deviations: Callable[[Sequence[Entry]], Floats]

    def from_recordings(self, notes: list[str]) -> Parts:
        plan, extras = self.plan, self._recorded_extras()
        reserved = {entry.sentence for part in extras.values() for entry in part}
        entries = [entry for entry in self.entries if entry.sentence not in reserved]
        own: dict[str, list[int]] = {}
        for index, entry in enumerate(entries):
            own.setdefault(entry.speaker, []).append(index)
        draw = Draw(numbered([entry.sentence for entry in entries]), self.random)
        deviations = self.deviations(entries or self.entries)

        @cache
        def stretches(key: str) -> list[Indexes]:
            """A pick comes from each stretch of the session, since a voice changes as it goes on."""
            enough = len(own.get(key, ())) >= plan.sentences
            return np.array_split(np.array(own[key]), plan.sentences) if enough else []

        def spread(key: str) -> bool:
            return bool(stretches(key)) and (
                draw.add_speaker(stretches(key)) or (key in needed and bunched(key))
            )

        def bunched(key: str) -> bool:
            added = bool(stretches(key)) and draw.add_speaker([np.array(own[key])] * plan.sentences)
            if added:
                notes.append(f"`{key}` has too few distinct sentences to spread them over the recording")
            return added

        needed = {entry.speaker for part in extras.values() for entry in part}
        roomy = {key for key in own if stretches(key) and _has_room(deviations, stretches(key))}
        self.cast.choose(plan.speakers, [spread, bunched], needed, roomy)
        draw.balance(deviations, interchangeable=False)
        return {"distinct": [entries[index] for picks in draw.picks for index in sorted(picks)], **extras}

    def from_prompts(self) -> Parts:
        plan, unique = self.plan, list({entry.sentence: entry for entry in reversed(self.entries)}.values())
        needed = plan.speakers * plan.sentences + plan.shared + plan.repeated
        if len(unique) < needed:
            raise ContentError(f"the set needs {needed:,} distinct sentences; the pool has {len(unique):,}")
        if plan.repeated > plan.speakers:
            raise ConfigError(f"--repeated cannot exceed the {plan.speakers} speakers")
        unique = [unique[at] for at in self.random.permutation(len(unique))]
        shared, repeated = ([unique.pop() for _ in range(number)] for number in (plan.shared, plan.repeated))
        draw, options = Draw(np.arange(len(unique)), self.random), [np.arange(len(unique))] * plan.sentences
        chosen = self.cast.choose(plan.speakers, [lambda _: draw.add_speaker(options)])
        draw.balance(self.deviations(unique), interchangeable=True)
        turns = self.cast.alternating(set(chosen))
        dealt = {
            "distinct": [
                (key, unique[at]) for key, ats in zip(chosen, draw.picks, strict=True) for at in ats
            ],
            "shared": [(key, entry) for key in turns[: plan.sharers] for entry in shared],
            "repeated": list(zip(turns, repeated, strict=False)) * plan.takes,
        }
        return {part: [entry._replace(speaker=key) for key, entry in pairs] for part, pairs in dealt.items()}

    def _recorded_extras(self) -> Parts:
        plan, cast, takes = self.plan, self.cast, Takes()
        for at in self.random.permutation(len(self.entries)) if plan.shared or plan.repeated else ():
            entry = self.entries[at]
            takes.setdefault(entry.sentence, {}).setdefault(entry.speaker, []).append(entry)
        shared = cast.shared(takes, plan.shared, plan.sharers) if plan.shared else []
        taken = {entry.sentence for entry in shared}
        repeated = cast.repeated(takes, plan.repeated, plan.takes, taken) if plan.repeated else []
        return {"shared": shared, "repeated": repeated}


def _has_room(deviations: Floats, stretches: Sequence[Indexes]) -> bool:
    """Whether one pick from each stretch can land on either side of every target."""
    starts = [each[0] - stretches[0][0] for each in stretches]
    own = deviations[stretches[0][0] : stretches[-1][-1] + 1]
    least, most = (pick.reduceat(own, starts).sum(0) for pick in (np.minimum, np.maximum))
    return bool(((least < 1e-9) & (most > -1e-9)).all())

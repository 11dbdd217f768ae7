"""Filling the parts of a test set: distinct sentences for each speaker, shared ones and repeated ones."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from conventions.support.errors import ConfigError, ContentError
from conventions.support.grouping import grouped
from conventions.testset.components import Floats, Indexes, numbered
from conventions.testset.dataset import Item
from conventions.testset.draw import Draw
from conventions.testset.plan import Plan
from conventions.testset.speaker_pool import SpeakerPool, Takes

Parts = dict[str, list[Item]]


class Sampler(NamedTuple):
    items: list[Item]
    """Sorted by speaker, then in the order of recording."""
    speakers: SpeakerPool
    plan: Plan
    random: np.random.RandomState
    measures: Sequence[str]
    counts: Sequence[Callable[[Item], int]]
    """What every speaker should have the same total of, such as words."""

    def from_recordings(self, notes: list[str]) -> Parts:
        plan, extras = self.plan, self._shared_and_repeated()
        reserved = {item.sentence for part in extras.values() for item in part}
        needed = {item.speaker for part in extras.values() for item in part}
        items = [item for item in self.items if item.sentence not in reserved]
        draw = Draw(numbered([item.sentence for item in items]), self.random)
        deviations = self._deviations(items or self.items)
        own = grouped(range(len(items)), lambda at: items[at].speaker)
        # One pick comes from each stretch of a session, since a voice changes as it goes on.
        stretches = {
            key: np.array_split(each, plan.sentences)
            for key, each in own.items()
            if len(each) >= plan.sentences
        }

        def add_spread(key: str) -> bool:
            return key in stretches and (draw.add_speaker(stretches[key]) or (key in needed and add_any(key)))

        def add_any(key: str) -> bool:
            added = key in stretches and draw.add_speaker([np.array(own[key])] * plan.sentences)
            if added:
                notes.append(f"`{key}` has too few distinct sentences to spread them over the recording")
            return added

        preferred = {key for key, each in stretches.items() if _can_reach_targets(deviations, each)}
        self.speakers.choose(plan.speakers, [add_spread, add_any], needed, preferred)
        draw.balance(deviations, interchangeable=False)
        return {"distinct": [items[index] for picks in draw.picks for index in sorted(picks)], **extras}

    def from_prompts(self) -> Parts:
        plan, unique = self.plan, list({item.sentence: item for item in reversed(self.items)}.values())
        needed = plan.speakers * plan.sentences + plan.shared + plan.repeated
        if len(unique) < needed:
            raise ContentError(f"the set needs {needed:,} distinct sentences; the pool has {len(unique):,}")
        if plan.repeated > plan.speakers:
            raise ConfigError(f"--repeated cannot exceed the {plan.speakers} speakers")
        unique = [unique[at] for at in self.random.permutation(len(unique))]
        shared, repeated = ([unique.pop() for _ in range(number)] for number in (plan.shared, plan.repeated))
        draw, options = Draw(np.arange(len(unique)), self.random), [np.arange(len(unique))] * plan.sentences
        chosen = self.speakers.choose(plan.speakers, [lambda _: draw.add_speaker(options)])
        draw.balance(self._deviations(unique), interchangeable=True)
        picks, turns = zip(chosen, draw.picks, strict=True), self.speakers.alternating(set(chosen))
        parts = {
            "distinct": [(key, unique[index]) for key, indexes in picks for index in indexes],
            "shared": [(key, item) for key in turns[: plan.sharers] for item in shared],
            "repeated": list(zip(turns, repeated, strict=False)) * plan.takes,
        }
        return {part: [item._replace(speaker=key) for key, item in pairs] for part, pairs in parts.items()}

    def _shared_and_repeated(self) -> Parts:
        plan, speakers, takes = self.plan, self.speakers, Takes()
        for at in self.random.permutation(len(self.items)) if plan.shared or plan.repeated else ():
            item = self.items[at]
            takes.setdefault(item.sentence, {}).setdefault(item.speaker, []).append(item)
        shared = speakers.shared(takes, plan.shared, plan.sharers) if plan.shared else []
        taken = {item.sentence for item in shared}
        repeated = speakers.repeated(takes, plan.repeated, plan.takes, taken) if plan.repeated else []
        return {"shared": shared, "repeated": repeated}

    def _deviations(self, items: Sequence[Item]) -> Floats:
        """How far each item is from the average in each respect, in standard deviations."""
        counts, sentences = [np.array(list(map(count, items))) for count in self.counts], self.plan.sentences
        # A whole number for each speaker, so that all can have the same.
        columns = [each - round(float(each.mean()) * sentences) / sentences for each in counts]
        for name in self.measures:
            values = np.array([item.facts[name] for item in items], dtype=float)
            values -= values.mean()
            # With the same mean distance from the mean too, the distributions are alike.
            columns += [values, np.abs(values) - np.abs(values).mean()]
        return np.column_stack([each / each.std() if each.std() > 1e-9 else 0 * each for each in columns])


def _can_reach_targets(deviations: Floats, stretches: Sequence[Indexes]) -> bool:
    """Whether one pick from each stretch can land on either side of every target."""
    starts = [each[0] - stretches[0][0] for each in stretches]
    own = deviations[stretches[0][0] : stretches[-1][-1] + 1]
    least, most = (pick.reduceat(own, starts).sum(0) for pick in (np.minimum, np.maximum))
    return bool(((least < 1e-9) & (most > -1e-9)).all())

"""Choosing the speakers: equal genders, even groups, and those for the shared and repeated sentences."""

from collections import Counter, deque
from collections.abc import Callable, Collection, Sequence

from conventions.support.errors import ContentError
from conventions.support.terminal import counted
from conventions.testset.dataset import Item
from conventions.testset.facts import GENDER, FactTable

Takes = dict[str, dict[str, list[Item]]]
"""By sentence, then by speaker."""


class SpeakerPool:
    def __init__(self, speakers: FactTable, order: Sequence[str], groups: Sequence[str]) -> None:
        """`order` has the speakers' keys, shuffled. With gender among `groups`, genders are equal."""
        self._facts = {key: speakers.get(key) for key in order}
        self._groups, self._equal_genders = groups, GENDER in groups
        self.order = [key for key in order if not self._equal_genders or GENDER in self._facts[key]]

    def choose(
        self,
        number: int,
        admits: Sequence[Callable[[str], bool]],
        needed: Collection[str] = (),
        preferred: Collection[str] = (),
    ) -> list[str]:
        """Each of `admits` may refuse a speaker. The next is used only if that leaves places empty."""
        places, chosen = self._places(number), list[str]()
        seen: Counter[tuple[str, object]] = Counter()

        def labels(key: str) -> list[tuple[str, object]]:
            return [(group, self._facts[key].get(group)) for group in self._groups if group != GENDER]

        def rank(queue: deque[str]) -> tuple[bool, int, int]:
            return queue[0] not in needed, sum(seen[each] for each in labels(queue[0])), turn[queue[0]]

        line = sorted(self.order, key=lambda key: (key not in needed, key not in preferred))
        turn = {key: at for at, key in enumerate(line)}
        for admit in admits:
            alike: dict[object, deque[str]] = {}
            for key in sorted(turn.keys() - set(chosen), key=turn.__getitem__):
                alike.setdefault((self._gender(key), *labels(key)), deque()).append(key)
            while queues := [each for each in alike.values() if each and places[self._gender(each[0])]]:
                if admit(key := min(queues, key=rank).popleft()):
                    chosen.append(key)
                    places[self._gender(key)] -= 1
                    seen.update(labels(key))
        for gender, left in (+places).items():
            found = sum(self._gender(key) == gender for key in chosen)
            needed = counted(found + left, f"{gender} speaker".strip())
            advice = f"ask for fewer speakers or sentences{', or use --any-gender' if gender else ''}"
            raise ContentError(f"the set needs {needed}, and only {found:,} can be found; {advice}")
        return chosen

    def alternating(self, able: Collection[str]) -> list[str]:
        """These speakers in the shuffled order, but with the genders taking turns."""
        turns: dict[str, int] = {}
        seen: Counter[str] = Counter()
        for key in filter(able.__contains__, self.order):
            seen[self._gender(key)] += 1
            turns[key] = seen[self._gender(key)]
        return sorted(turns, key=turns.__getitem__)

    def shared(self, takes: Takes, sentences: int, speakers: int) -> list[Item]:
        """Some sentences, each as said by the same speakers."""
        common = [each for each in takes.values() if len(each) >= speakers]
        for start in range(min(len(common), 50)):
            able, picked = set(self.order), []
            for said in common[start:] + common[:start]:
                if len(able.intersection(said)) >= speakers:
                    able.intersection_update(said)
                    picked.append(said)
                if len(picked) == sentences:
                    return [each[key][0] for key in self.alternating(able)[:speakers] for each in picked]
        wanted = counted(sentences, "sentence")
        raise ContentError(
            f"could not find {wanted} that the same {speakers} speakers say; lower --shared-by"
        )

    def repeated(self, takes: Takes, speakers: int, times: int, taken: Collection[str]) -> list[Item]:
        """For each of some speakers, several takes of a sentence that is that speaker's alone."""
        repeats: dict[str, list[list[Item]]] = {}
        for said in takes.values():
            for key, items in said.items():
                if len(items) >= times:
                    repeats.setdefault(key, []).append(items[:times])
        used, picked = set(taken), list[Item]()
        for key in self.alternating(repeats):
            if unused := next((each for each in repeats[key] if each[0].sentence not in used), None):
                used.add(unused[0].sentence)
                picked += unused
            if len(picked) == speakers * times:
                return picked
        found = len(picked) // times
        raise ContentError(f"{found} speakers, not {speakers}, say a sentence of their own {times} times")

    def _gender(self, key: str) -> str:
        return str(self._facts[key][GENDER]) if self._equal_genders else ""

    def _places(self, number: int) -> Counter[str]:
        """As many women as men. Any other gender has its share of the pool."""
        pool = Counter(map(self._gender, self.order))
        binary = ["female", "male"] if {"female", "male"} & set(pool) else []
        equal = sorted(binary or pool or [""], key=lambda gender: -pool[gender])
        places = Counter({g: round(number * pool[g] / pool.total()) for g in pool if g not in equal})
        each, odd = divmod(max(number - places.total(), 0), len(equal))
        return places + Counter({gender: each + (rank < odd) for rank, gender in enumerate(equal)})

"""What tables say of speakers and utterances: gender, groups such as dialect, measures such as perplexity."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from conventions.io.cells import Column, DecimalMark, label_key
from conventions.io.headings import HEADINGS, TEXT_HEADINGS, heading_key
from conventions.io.tables import Table
from conventions.model.identity import name_key
from conventions.support.errors import ConfigError, ReadError
from conventions.testset.speaker_list import gender_of

Facts = Mapping[str, str | float]

GENDER, PERPLEXITY, PERSON, SPEAKER = "gender", "perplexity", "person", "speaker"
ROLES = {
    SPEAKER: (
        *HEADINGS[SPEAKER],
        *("speakers", "spkr", "speaker name", "participant id", "subject", "subject id", "person", "caller"),
    ),
    PERSON: ("person", "person id", "caller", "caller id", "caller no"),
    # A bare `id` may be the speaker's, or only the row's number.
    "id": (*(name for name in HEADINGS["id"] if name != "id"), "file", "filename", "path", "id"),
    "text": (*TEXT_HEADINGS, "prompt"),
}
FACT_HEADINGS = {
    GENDER: ("gender", "sex", "speaker gender", "speaker sex", "m/f"),
    PERPLEXITY: ("perplexity", "ppl", "sentence perplexity"),
}


class FactColumns:
    """The columns to read. No other column can cause an error."""

    def __init__(
        self,
        measures: Iterable[str],
        groups: Iterable[str],
        chosen: Mapping[str, str],
        mark: DecimalMark | None,
    ) -> None:
        """Perplexity and gender are always read, once each whatever the user calls them."""
        usual = {heading_key(heading) for headings in FACT_HEADINGS.values() for heading in headings}
        self.measures = [PERPLEXITY, *(name for name in measures if heading_key(name) not in usual)]
        self.groups = [GENDER, *(name for name in groups if heading_key(name) not in usual)]
        self._chosen, self._decimal_mark = chosen, mark

    def among(self, present: Collection[str]) -> tuple[list[str], list[str]]:
        """The measures and the groups that are present. Raises `ConfigError` if a user's own is not."""
        for name in (*self.measures, *self.groups):
            if name not in present and name not in FACT_HEADINGS:
                raise ConfigError(f"no table gives a `{name}` for these speakers or utterances")
        return [n for n in self.measures if n in present], [n for n in self.groups if n in present]

    def rows(self, table: Table, key: str, link: str) -> list[tuple[str, Facts]]:
        """Each row's name in the role `key`, and its facts. The role `link` is one of them."""
        facts = self.facts(map(table.column, range(len(table.headings))), len(table))
        links = table.cells(table.roles[link]) if link in table.roles else [""] * len(table)
        rows = zip(table.column(table.roles[key]).filled(), links, facts, strict=True)
        return [(name, {**known, link: linked} if linked else known) for name, linked, known in rows]

    def facts(self, columns: Iterable[Column], rows: int) -> list[Facts]:
        """For each row, its cells in these columns that are not empty."""
        by_key = {heading_key(column.heading): column for column in columns}
        found: dict[str, Sequence[str | float | None]] = {}
        for name in (*self.measures, *self.groups):
            headings = [self._chosen[name]] if name in self._chosen else FACT_HEADINGS.get(name, [name])
            column = next(filter(None, (by_key.get(heading_key(heading)) for heading in headings)), None)
            if column and name in self.measures:
                found[name] = column.numbers(self._decimal_mark)
            elif column:
                found[name] = list(map(gender_of if name == GENDER else label_key, column.cells))
        if not found:
            return [{}] * rows
        return [
            {name: value for name, value in zip(found, row, strict=True) if value is not None and value != ""}
            for row in zip(*found.values(), strict=True)
        ]


class FactTable:
    """Facts by the name of a speaker or utterance, in any letter case."""

    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        """Each name as first spelled, by its `label_key`."""
        self._facts: dict[str, dict[str, str | float]] = {}
        self._alike: dict[str, list[str]] = {}

    def add(self, name: str, facts: Facts, path: object) -> None:
        key = label_key(name)
        if key not in self.names:
            self.names[key], self._facts[key] = name, {}
            self._alike.setdefault(name_key(key), []).append(key)
        for fact, value in facts.items():
            if (known := self._facts[key].setdefault(fact, value)) != value:
                raise ReadError(path, f"the {fact} of `{name}` is given as both `{known}` and `{value}`")

    def matches(self, name: str) -> list[str]:
        """The keys that this name may stand for: `7` for `007`, or `sw02001-A` for `sw2001A`."""
        key = label_key(name)
        return [key] if key in self.names else self._alike.get(name_key(key) or key, [])

    def people(self) -> set[str]:
        """The keys of those whom the `person` column names."""
        return {label_key(str(facts[PERSON])) for facts in self._facts.values() if PERSON in facts}

    def get(self, name: str) -> Facts:
        keys = self.matches(name) if self.names else ()
        return self._facts[keys[0]] if len(keys) == 1 else {}

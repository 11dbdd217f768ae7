"""Reading a training set, test set or pool from speaker lists, tables and transcripts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from conventions.extension.format import Reading
from conventions.io.cells import Column, DecimalMark, label_key
from conventions.io.tables import Table, find_table, read_table
from conventions.model.identity import distinct_names
from conventions.model.source import Source
from conventions.model.tier import Tier, WordTier
from conventions.normalizing.notation import is_unscored
from conventions.normalizing.plain import PlainWords
from conventions.normalizing.run import Styler
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ReadError
from conventions.support.terminal import counted
from conventions.testset.dataset import Dataset, Item
from conventions.testset.facts import FACT_HEADINGS, GENDER, PERSON, ROLES, SPEAKER, FactColumns, FactTable
from conventions.testset.speaker_list import read_speaker_list

SPEAKER_LIST = "speakers"
"""The `format` that makes a file a speaker list whatever it looks like."""

# What an id such as `train-0001` starts with. Taken for speakers, these would hide an overlap or invent one.
_NO_SPEAKER = re.compile(
    r"(?i)train(ing)?|test|dev|eval|val(id(ation)?)?|utt(erance)?|seg(ment)?|sent(ence)?"
    r"|sample|audio|clip|file|rec(ording)?|common|id"
)


class SetOptions(Options, total=False):
    """The common options, and those for what is known of speakers and utterances."""

    style: PathName
    speaker_table: Paths
    utterance_table: Paths
    balance: Sequence[str]
    group: Sequence[str]
    decimal_mark: DecimalMark


OWN_OPTIONS = SetOptions.__annotations__.keys() - Options.__annotations__.keys()


class SetReader:
    def __init__(self, options: SetOptions) -> None:
        self._lists_only = options.get("format") == SPEAKER_LIST
        common = {key: value for key, value in options.items() if key not in OWN_OPTIONS}
        if self._lists_only:
            del common["format"]
        self.workspace = Workspace(Options(**common))  # type: ignore[typeddict-item]
        self._styler = Styler(self.workspace, options.get("style"), plain=True)
        self._plain = PlainWords()
        named = options.get("balance", ()), options.get("group", ())
        self.columns = FactColumns(*named, options.get("columns", {}), options.get("decimal_mark"))
        self.notes: list[str] = []
        self.speaker_table, self._utterance_table = FactTable(), FactTable()
        for path in as_paths(options.get("speaker_table", ())):
            self._read_speaker_table(*self.workspace.load(path))
        for path in as_paths(options.get("utterance_table", ())):
            source, reading = self.workspace.load(path)
            table = read_table(source, ROLES, ["id"], reading.columns).without_totals()
            for name, facts in self.columns.rows(table, "id", SPEAKER):
                self._utterance_table.add(name, facts, path)

    def read(self, paths: Paths, is_training: bool = False) -> Dataset:
        """A training set's speakers need not be in the speaker table, and its audio is not looked for."""
        dataset, files = Dataset(), self.workspace.find(paths).require_no_guess()
        self.notes += files.left_out.lines()
        found: dict[str, list[Item]] = {}
        for source, reading in map(self.workspace.load, files):
            found[str(source.path)] = list(self._items_in(dataset, source, reading))
            if is_training or "audio" not in self.workspace.options:
                dataset.documents.clear()
        dataset.recording_names = distinct_names(
            item.side.recording for each in found.values() for item in each
        )
        for path, items in found.items():
            dataset.files[path] = set()
            for item in items:
                self._add(dataset, path, item)
        if not dataset.speakers.names and not dataset.items:
            raise ReadError(", ".join(map(str, as_paths(paths))), "holds no speaker and no utterance")
        if dataset.unlisted and not is_training:
            amount = counted(len(dataset.unlisted), "speaker")
            self.notes.append(f"the speaker table lacks {amount}, such as `{min(dataset.unlisted)}`")
        return dataset

    def _read_speaker_table(self, source: Source, reading: Reading) -> None:
        roles = {**ROLES, SPEAKER: (*ROLES[SPEAKER], "id", "name"), GENDER: FACT_HEADINGS[GENDER]}
        found = find_table(source, roles, reading.columns)
        listed = None if found is not None and SPEAKER in found.roles else read_speaker_list(source)
        if listed and any(gender for _, gender in listed.speakers):
            rows = listed.rows()
        else:
            table = read_table(source, roles, [SPEAKER], reading.columns).without_totals()
            rows = self.columns.rows(table, SPEAKER, PERSON)
        if not rows:
            raise ReadError(source.path, "lists no speaker")
        for name, facts in rows:
            self.speaker_table.add(name, facts, source.path)

    def _items_in(self, dataset: Dataset, source: Source, reading: Reading) -> Iterable[Item]:
        """The file is a transcript, a table of speakers or utterances, or a list."""
        own = {PERSON, *self.columns.groups, *self.columns.measures}
        as_transcript = reading._replace(columns={r: to for r, to in reading.columns.items() if r not in own})
        transcribed = partial(self._transcribed, dataset, source, as_transcript)
        is_table = source.path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
        format = self.workspace.chooser.by_name(source.path.name)
        if (format and not is_table) or "format" in self.workspace.options:
            return transcribed()
        table = find_table(source, ROLES, reading.columns) if is_table or _has_columns(source) else None
        if table is not None and "text" in table.roles and (is_table or len(table.roles) > 1):
            return transcribed(table)
        if table is not None and len(table.headings) > 1:
            is_transcript = format and format.is_transcript(source, as_transcript)
            return transcribed(table) if is_transcript else self._tabled(source, reading)
        if (listed := self._listed(dataset, source)) is not None:
            return listed
        return self._tabled(source, reading) if is_table else transcribed()

    def _tabled(self, source: Source, reading: Reading) -> list[Item]:
        table = read_table(source, ROLES, [SPEAKER], reading.columns).without_totals()
        ids = table.cells(table.roles["id"]) if "id" in table.roles else [""] * len(table)
        rows = self.columns.rows(table, SPEAKER, PERSON)
        return [Item(name, speaker, facts) for name, (speaker, facts) in zip(ids, rows, strict=True)]

    def _listed(self, dataset: Dataset, source: Source) -> list[Item] | None:
        """None if the file is no list."""
        for format in map(self.workspace.format, self.workspace.registry.formats):
            if (pairs := format.utterance_speakers(source)) is not None:
                return [Item(name, speaker, {}) for name, speaker in pairs]
        if not (listed := read_speaker_list(source, self._lists_only)):
            return None
        if listed.ignored:
            # A number in a heading is a date or a count, and a letter is often an article.
            names = (word for word in listed.ignored if word[1:] and not word.isdigit())
            dataset.headings.update(dict.fromkeys(names, str(source.path)))
            self.notes.append(f"{source.path}: not taken for speakers: {' '.join(listed.ignored)[:300]}")
        return [Item("", name, facts) for name, facts in listed.rows()]

    def _transcribed(
        self, dataset: Dataset, source: Source, reading: Reading, table: Table | None = None
    ) -> Iterator[Item]:
        separator = "," if table is None else table.separator
        if table is not None:
            found = {
                role: table.headings[at] for role, at in table.roles.items() if role in (SPEAKER, "text")
            }
            reading = reading._replace(columns={**reading.columns, **found})
        transcript = self.workspace.read(source, reading)
        document, normalizer = transcript.document, self._styler.normalizer(transcript)
        document.require_no_doubt()
        self.notes += transcript.notes
        dataset.documents.append(document)
        dataset.conventions.add(transcript.convention.name)
        if transcript.convention.definition.lexicons and not dataset.lexicon:
            dataset.lexicon = transcript.convention.lexicon
        for tier in document.tiers:
            if isinstance(tier, WordTier):
                raise ReadError(document.path, "holds timed words, not utterances; give the transcript")
            is_prefix = _NO_SPEAKER.fullmatch(tier.speaker) and tier.recording == tier.speaker
            speaker, normalized = "" if is_prefix else tier.speaker, normalizer.tier(tier).texts
            facts = self.columns.facts(_columns(tier, separator), len(tier))
            for each, words, known, silent in zip(tier, normalized, facts, tier.silent, strict=True):
                if not silent and not is_unscored(each.text):
                    malformed = not normalizer.refused.keys().isdisjoint(each.tokens)
                    said = each.text.strip(), self._plain.of_text(words), malformed
                    yield Item(each.id, speaker, known, *said, tier.side, each.start, each.end, tier.has_ids)

    def _add(self, dataset: Dataset, path: str, item: Item) -> None:
        """Add the item and its speaker, with what the tables say of them."""
        name, recording = item.id, item.side.recording
        if not item.has_own_id:
            # The ids that were made up for `s1/01` and `s2/01` are alike.
            name = dataset.recording_names[recording].removesuffix(recording.name) + name
        facts, key = {**item.facts, **self._utterance_table.get(name)}, item.speaker
        if label := str(facts.get(SPEAKER, item.speaker)):
            facts = {**self.speaker_table.get(label), **facts}
            person = str(facts.get(PERSON, label))
            if person != label:
                dataset.people[label] = person
                facts = {**self.speaker_table.get(person), **facts}
            if (
                self.speaker_table.names
                and len(self.speaker_table.matches(label)) != 1
                and PERSON not in facts
            ):
                dataset.unlisted.add(label)
            kept = self.columns.groups if name else facts
            dataset.speakers.add(person, {fact: facts[fact] for fact in kept if fact in facts}, path)
            dataset.files[path].add(key := label_key(person))
        else:
            dataset.unattributed[path] = None
        if name or item.text:
            dataset.items.append(item._replace(id=name, speaker=key, facts=facts))


def _has_columns(source: Source) -> bool:
    """Prose has commas too, and a word such as `text` may stand between two of them."""
    lines = [line for line in source.lines[:40] if line.strip()][-3:]
    return any(len({line.count(mark) or -at for at, line in enumerate(lines, 1)}) == 1 for mark in "\t,;|")


def _columns(tier: Tier, separator: str) -> Iterator[Column]:
    def line(row: int) -> int:
        return tier.source.position(tier.place(row).record[0])[0]

    for heading, values in tier.extras.items():
        cells = ["" if value is None else str(value) for value in values]
        yield Column(tier.source.path, heading, cells, line, separator)

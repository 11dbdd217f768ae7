"""Reading a training set, test set or pool from speaker lists, tables and transcripts."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from conventions.extension.format import Reading
from conventions.io.cells import Column, DecimalMark, label_key
from conventions.io.tables import Table, find_table, read_table
from conventions.model.source import Source
from conventions.model.tier import Tier
from conventions.normalizing.notation import is_unscored
from conventions.normalizing.plain import PlainWords
from conventions.normalizing.run import Styler
from conventions.settings.options import Options, PathName, Paths, as_paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ReadError
from conventions.support.terminal import counted
from conventions.testset.facts import (
    FACT_HEADINGS,
    GENDER,
    PERSON,
    SENTENCE_HEADINGS,
    SPEAKER,
    SPEAKER_HEADINGS,
    Facts,
    FactTable,
    Wanted,
)
from conventions.testset.material import Entry, Material
from conventions.testset.speaker_list import read_speaker_list

SPEAKER_LIST = "speakers"
"""The `format` that makes a file a speaker list whatever it looks like."""

_UTTERANCE_HEADINGS = ("utterance id", "utterance", "utt id", "utt", "segment id", "file", "filename", "path")
# What an id such as `train-0001` starts with. Taken for speakers, these would hide an overlap or invent one.
_NO_SPEAKER = re.compile(
    r"(?i)train(ing)?|test|dev|eval|val(id(ation)?)?|utt(erance)?|seg(ment)?|sent(ence)?"
    r"|sample|audio|clip|file|rec(ording)?|common|id"
)
_ROLES = {
    SPEAKER: SPEAKER_HEADINGS,
    PERSON: ("person", "person id", "caller", "caller id", "caller no"),
    "id": (*_UTTERANCE_HEADINGS, "id"),
    "text": SENTENCE_HEADINGS,
}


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
        self.wanted = Wanted.named(
            options.get("balance", ()),
            options.get("group", ()),
            options.get("columns", {}),
            options.get("decimal_mark"),
        )
        self.notes: list[str] = []
        self.speaker_table, self._utterance_table = FactTable(), FactTable()
        for path in as_paths(options.get("speaker_table", ())):
            self._read_speaker_table(*self.workspace.load(path))
        for path in as_paths(options.get("utterance_table", ())):
            source, reading = self.workspace.load(path)
            table = read_table(source, _ROLES, ["id"], reading.columns).without_totals()
            for name, facts in self._rows(table, "id", SPEAKER):
                self._utterance_table.add(name, facts, path)

    def read(self, paths: Paths) -> Material:
        material = self._read(paths, keep_documents="audio" in self.workspace.options)
        if unlisted := sorted(material.unlisted):
            amount = counted(len(unlisted), "speaker")
            self.notes.append(f"the speaker table lacks {amount}, such as `{unlisted[0]}`")
        return material

    def read_training(self, paths: Paths | None) -> Material:
        """A speaker table need not list these speakers."""
        if not paths:
            return Material()
        return self._read(paths, keep_documents=False)

    def _read(self, paths: Paths, keep_documents: bool) -> Material:
        material = Material()
        files = self.workspace.find(paths).require_no_guess()
        self.notes += files.left_out.lines()
        for path in files:
            source, reading = self.workspace.load(path)
            material.files[str(source.path)] = set()
            self._read_file(material, source, reading)
            if not keep_documents:
                material.documents.clear()
        if not material.speakers.names and not material.entries:
            raise ReadError(", ".join(map(str, as_paths(paths))), "holds no speaker and no utterance")
        return material

    def _read_speaker_table(self, source: Source, reading: Reading) -> None:
        roles = _ROLES | {SPEAKER: (*SPEAKER_HEADINGS, "id", "name"), GENDER: FACT_HEADINGS[GENDER]}
        found = find_table(source, roles, reading.columns)
        listed = None if found is not None and SPEAKER in found.roles else read_speaker_list(source)
        if listed and any(gender for _, gender in listed.speakers):
            rows = [(name, _gender(gender)) for name, gender in listed.speakers]
        else:
            table = read_table(source, roles, [SPEAKER], reading.columns).without_totals()
            rows = list(self._rows(table, SPEAKER, PERSON))
        if not rows:
            raise ReadError(source.path, "lists no speaker")
        for name, facts in rows:
            self.speaker_table.add(name, facts, source.path)

    def _rows(self, table: Table, key: str, link: str) -> Iterator[tuple[str, Facts]]:
        """Each row's name in the role `key`, and its facts. The role `link` is one of them."""
        facts = self.wanted.facts(map(table.column, range(len(table.headings))), len(table))
        links = table.cells(table.roles[link]) if link in table.roles else [""] * len(table)
        for name, linked, known in zip(table.column(table.roles[key]).filled(), links, facts, strict=True):
            yield name, {**known, link: linked} if linked else known

    def _read_file(self, material: Material, source: Source, reading: Reading) -> None:
        is_table = source.path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv"))
        format = self.workspace.chooser.by_name(source.path.name)
        if (format and not is_table) or "format" in self.workspace.options:
            return self._add_transcript(material, source, reading)
        table = find_table(source, _ROLES, reading.columns) if is_table or _has_columns(source) else None
        if table is not None and "text" in table.roles and (is_table or len(table.roles) > 1):
            return self._add_transcript(material, source, reading, table)
        if table is not None and len(table.headings) > 1:
            if format and format.is_transcript(source, self._for_formats(reading)):
                return self._add_transcript(material, source, reading, table)
            return self._add_table(material, source, reading)
        if self._add_list(material, source):
            return None
        return (self._add_table if is_table else self._add_transcript)(material, source, reading)

    def _for_formats(self, reading: Reading) -> Reading:
        own = {PERSON, *self.wanted.groups, *self.wanted.measures}
        return reading._replace(columns={role: to for role, to in reading.columns.items() if role not in own})

    def _add_table(self, material: Material, source: Source, reading: Reading) -> None:
        table = read_table(source, _ROLES, [SPEAKER], reading.columns).without_totals()
        ids = table.cells(table.roles["id"]) if "id" in table.roles else [""] * len(table)
        for name, (speaker, facts) in zip(ids, self._rows(table, SPEAKER, PERSON), strict=True):
            entry = self._attributed(material, source, Entry(name, speaker, facts))
            if name:
                material.entries.append(entry)

    def _add_list(self, material: Material, source: Source) -> bool:
        if source.path.name in ("utt2spk", "spk2utt"):
            for first, *rest in filter(None, map(str.split, source.lines)):
                for other in rest:
                    name, speaker = (first, other) if source.path.name == "utt2spk" else (other, first)
                    material.entries.append(self._attributed(material, source, Entry(name, speaker, {})))
            return True
        listed = read_speaker_list(source, self._lists_only)
        for name, gender in listed.speakers if listed else ():
            self._attributed(material, source, Entry("", name, _gender(gender)))
        if listed and listed.ignored:
            # A number in a heading is a date or a count, and a letter is often an article.
            names = (word for word in listed.ignored if word[1:] and not word.isdigit())
            material.headings.update(dict.fromkeys(names, str(source.path)))
            self.notes.append(f"{source.path}: not taken for speakers: {' '.join(listed.ignored)[:300]}")
        return listed is not None

    def _add_transcript(
        self, material: Material, source: Source, reading: Reading, table: Table | None = None
    ) -> None:
        reading, separator = self._for_formats(reading), ","
        if table is not None:
            found = {
                role: table.headings[table.roles[role]] for role in (SPEAKER, "text") if role in table.roles
            }
            reading, separator = reading._replace(columns={**reading.columns, **found}), table.separator
        transcript = self.workspace.read(source, reading)
        document, normalizer = transcript.document, self._styler.normalizer(transcript)
        document.require_no_doubt()
        self.notes += transcript.notes
        material.documents.append(document)
        material.conventions.add(transcript.convention.name)
        if transcript.convention.definition.lexicons and not material.lexicon:
            material.lexicon = transcript.convention.lexicon
        for tier in document.tiers:
            if tier.one_word_each:
                raise ReadError(document.path, "holds timed words, not utterances; give the transcript")
            is_prefix = _NO_SPEAKER.fullmatch(tier.speaker) and tier.recording == tier.speaker
            sentences = normalizer.tier(tier).texts
            facts = self.wanted.facts(_columns(tier, separator), len(tier))
            for each, sentence, known, silent in zip(tier, sentences, facts, tier.silent, strict=True):
                if not silent and not is_unscored(each.text):
                    entry = Entry(
                        each.id,
                        "" if is_prefix else tier.speaker,
                        known,
                        each.text.strip(),
                        self._plain.of_text(sentence),
                        not normalizer.refused.keys().isdisjoint(each.tokens),
                        *(tier.recording, tier.channel, each.start, each.end),
                    )
                    material.entries.append(self._attributed(material, document.source, entry))

    def _attributed(self, material: Material, source: Source, entry: Entry) -> Entry:
        """The entry with what the tables add to it. Its speaker joins the material."""
        path = str(source.path)
        own = {**entry.facts, **self._utterance_table.get(entry.id)}
        label = str(own.get(SPEAKER, entry.speaker))
        if not label:
            if path not in material.unattributed[-1:]:
                material.unattributed.append(path)
            return entry._replace(facts=own)
        facts = {**self.speaker_table.get(label), **own}
        name = str(facts.get(PERSON, label))
        key = label_key(name)
        if name != label:
            material.people[label] = name
            facts = {**self.speaker_table.get(name), **facts}
        if self.speaker_table.names and len(self.speaker_table.matches(label)) != 1 and PERSON not in facts:
            material.unlisted.add(label)
        kept = self.wanted.groups if entry.id else facts
        material.speakers.add(name, {fact: facts[fact] for fact in kept if fact in facts}, path)
        material.files[path].add(key)
        return entry._replace(speaker=key, facts=facts)


def _gender(gender: str) -> Facts:
    return {GENDER: gender} if gender else {}


def _has_columns(source: Source) -> bool:
    """Prose has commas too, and a word such as `text` may stand between two of them."""
    lines = [line for line in source.lines[:40] if line.strip()][-3:]
    return any(len({line.count(mark) or -at for at, line in enumerate(lines, 1)}) == 1 for mark in "\t,;|")


def _columns(tier: Tier, separator: str) -> Iterator[Column]:
    for heading, values in tier.extras.items():
        cells = ["" if value is None else str(value) for value in values]
        yield Column(tier.source.path, heading, cells, partial(_line, tier), separator)


def _line(tier: Tier, row: int) -> int:
    return tier.source.position(tier.place(row).record[0])[0]

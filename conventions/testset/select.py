"""Drawing a balanced test set from recorded utterances, or dealing sentences to speakers to record."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from conventions.io.outputs import refuse_inputs, write_output
from conventions.io.tables import table_lines
from conventions.markup.lexicon import Lexicon
from conventions.model.findings import seconds
from conventions.scoring.out_of_vocabulary import OutOfVocabulary
from conventions.settings.options import PathName, Paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ContentError
from conventions.support.inputs import add_inputs, current_inputs, recording_inputs
from conventions.support.terminal import counted
from conventions.testset.apart import require_comparable
from conventions.testset.balance import Balance, balance_of, by_speaker, count_unknown, unknown_words
from conventions.testset.casting import Cast
from conventions.testset.components import Floats
from conventions.testset.dealer import Dealer, Parts
from conventions.testset.facts import GENDER, PERSON
from conventions.testset.material import Entry, Material, require_columns
from conventions.testset.plan import Plan
from conventions.testset.reader import SetOptions, SetReader

Row = dict[str, str | float | None]


class Selection(NamedTuple):
    utterances: list[Row]
    """The rows of the table, by heading. `part` is `distinct`, `shared` or `repeated`."""
    balance: Balance
    """Of the distinct part."""
    notes: list[str]
    inputs: list[str]

    def as_json(self) -> dict[str, object]:
        return {"utterances": self.utterances, "balance": self.balance.as_json(), "notes": self.notes}

    def lines(self, separator: str = ",") -> Iterator[str]:
        return table_lines([self.utterances[0], *(row.values() for row in self.utterances)], separator)

    @recording_inputs()
    def write(self, path: PathName, *, force: bool = False) -> None:
        """Write the table as CSV, or as TSV if the name ends so.

        A file that may hold someone's work raises `WriteError`, unless `force`. An input always does.
        """
        path = Path(path)
        add_inputs(self.inputs)
        refuse_inputs([path])
        named = Workspace({}).chooser.by_name(path.name)
        if named and path.suffix.lower() not in (".csv", ".tsv"):
            raise ConfigError(f"{path}: the set is a table; write it to a .csv file, and `convert` that")
        write_output(path, self.lines("\t" if path.suffix.lower() == ".tsv" else ","), "test set", force)


@recording_inputs()
def select_testset(
    pool: Paths, plan: Plan | None = None, *, train: Paths | None = None, **options: Unpack[SetOptions]
) -> Selection:
    """The same pool, plan and seed give the same set. No speaker or sentence of `train` is drawn."""
    plan, reader = plan or Plan(), SetReader(options)
    material, trained = reader.read(pool), reader.read_training(train)
    if not any(entry.sentence for entry in material.entries):
        raise ConfigError("the pool has no sentences; give transcripts, or a table with a `text` column")
    if plan.closed and not material.lexicon:
        raise ConfigError("a closed vocabulary needs the recogniser's words; give them with --lexicon")
    recorded = bool(material.speakers.names) and not plan.prompts
    if not recorded:
        _enlist(material, reader, plan)
    elif len(material.speakers.names) == 1 < plan.speakers:
        raise ContentError("the pool has one speaker; if it holds sentences to be recorded, use --prompts")
    if train:
        require_comparable(trained, material, reader.speaker_table)
    if trained.unattributed and recorded:
        reader.notes.append(
            f"{trained.unattributed[0]} does not say who speaks, so only its sentences are kept out"
        )
    for name in sorted(
        material.conventions
        - {reader.workspace.convention_in(implied=reader.workspace.defaults["convention"]).name}
    ):
        reader.notes.append(f"the text is in the `{name}` convention; say so when you read it")
    measures, groups = require_columns(material, reader.wanted)
    unknown = unknown_words(material.entries, material.lexicon) if material.lexicon else None
    entries = _eligible(material, trained, plan, measures, unknown, reader)

    # Unlike `Generator`, `RandomState` gives the same numbers in every release of numpy.
    random = np.random.RandomState(plan.seed)
    people = {key: str(material.speakers.get(key).get(PERSON, key)) for key in material.speakers.names}
    keys = sorted(
        key for key, person in people.items() if not any(map(trained.speakers.matches, (key, person)))
    )
    evened = [name for name in groups if name != GENDER or not plan.any_gender]
    cast = Cast(material.speakers, [keys[at] for at in random.permutation(len(keys))], evened)
    if GENDER not in groups and not plan.any_gender:
        reader.notes.append("no gender is known, so genders are not balanced; give --speaker-table")
    if left_out := len(keys) - len(cast.order):
        reader.notes.append(f"left out {counted(left_out, 'speaker')} of unknown gender")
    dealer = Dealer(entries, cast, plan, random, lambda some: _deviations(some, measures, unknown, plan))
    parts = dealer.from_recordings(reader.notes) if recorded else dealer.from_prompts()
    return Selection(
        _rows(parts, material, recorded, [*groups, *measures], unknown),
        balance_of(by_speaker(parts["distinct"]), material.speakers, measures, groups, material.lexicon),
        list(dict.fromkeys(reader.notes)),
        sorted(current_inputs()),
    )


def _enlist(material: Material, reader: SetReader, plan: Plan) -> None:
    """Sentences with no speakers go to those of the speaker table, or else to places yet to be filled."""
    material.speakers = reader.speaker_table
    for number in range(0 if material.speakers.names else plan.speakers):
        facts = {} if plan.any_gender else {GENDER: ("female", "male")[number % 2]}
        material.speakers.add(f"speaker{number + 1:0{len(str(plan.speakers))}}", facts, "")


def _eligible(
    material: Material,
    trained: Material,
    plan: Plan,
    measures: Sequence[str],
    unknown: OutOfVocabulary | None,
    reader: SetReader,
) -> list[Entry]:
    """In each recording's own order, and the same whatever the order of the files."""
    seen = {entry.sentence for entry in trained.entries}
    encoding = reader.workspace.options.get("encoding", "utf-8")
    outside = plan.within and unknown_words(material.entries, Lexicon([Path(plan.within)], (), encoding))
    faults: dict[str, Callable[[Entry], object]] = {
        "with malformed markup": lambda entry: entry.malformed,
        "too short or too long": lambda entry: not plan.fits(len(entry.sentence.split())),
        "with a sentence of the training set": lambda entry: entry.sentence in seen,
        "with a word outside the lexicon": lambda e: plan.closed and unknown and count_unknown(e, unknown),
        f"with a word outside {plan.within}": lambda entry: outside and count_unknown(entry, outside),
    }
    entries, left_out = [], Counter[str]()
    for entry in material.entries:
        fault = next((name for name, applies in faults.items() if applies(entry)), None)
        fault = fault or next((f"with no {name}" for name in measures if name not in entry.facts), None)
        if fault:
            left_out[fault] += 1
        else:
            entries.append(entry)
    reader.notes += [f"left out {counted(number, 'utterance')} {why}" for why, number in left_out.items()]
    if not entries:
        raise ContentError(f"no utterance can be drawn: {'; '.join(reader.notes[-len(left_out) :])}")
    return sorted(entries, key=lambda entry: (entry.speaker, entry.recording, entry.start or 0))


def _deviations(
    entries: Sequence[Entry], measures: Sequence[str], unknown: OutOfVocabulary | None, plan: Plan
) -> Floats:
    """How far each entry is from the average in each respect, in standard deviations."""
    counts = [[len(entry.sentence.split()) for entry in entries]]
    if unknown:
        counts.append([count_unknown(entry, unknown) for entry in entries])
    # A whole number for each speaker, so that all can have the same.
    columns = [
        np.array(each) - round(float(np.mean(each)) * plan.sentences) / plan.sentences for each in counts
    ]
    for name in measures:
        values = np.array([entry.facts[name] for entry in entries], dtype=float)
        values -= values.mean()
        # With the same mean distance from the mean too, the distributions are alike.
        columns += [values, np.abs(values) - np.abs(values).mean()]
    return np.column_stack([each / each.std() if each.std() > 1e-9 else 0 * each for each in columns])


def _rows(
    parts: Parts, material: Material, recorded: bool, columns: Sequence[str], unknown: OutOfVocabulary | None
) -> list[Row]:
    rows: list[Row] = []
    numbers: Counter[str] = Counter()
    for part, entries in parts.items():
        for entry in sorted(entries, key=lambda entry: entry.speaker):
            name, facts = material.speakers.names[entry.speaker], material.speakers.get(entry.speaker)
            numbers[name] += 1
            row: Row = {"id": entry.id, "speaker": name, "part": part}
            if not recorded:
                row |= {"id": f"{'_'.join(name.split())}-{numbers[name]:04}", "prompt_id": entry.id}
            elif entry.start is not None:
                row |= {"recording": entry.recording, "channel": entry.channel or None}
                row |= {"start": seconds(entry.start), "end": seconds(entry.end)}
            row |= {column: facts.get(column, entry.facts.get(column)) for column in columns}
            row["word_count"] = len(entry.sentence.split())
            row["oov_count"] = unknown and count_unknown(entry, unknown)
            rows.append(row | {"text": entry.text})
    headings = dict.fromkeys(name for row in rows for name, value in row.items() if value is not None)
    return [{name: row.get(name) for name in headings} for row in rows]

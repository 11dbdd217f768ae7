"""Drawing a balanced test set from recorded utterances, or assigning sentences to speakers to record."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

import numpy as np

from conventions.io.outputs import refuse_inputs, write_output
from conventions.io.tables import table_lines
from conventions.markup.lexicon import Lexicon
from conventions.model.findings import seconds
from conventions.model.source import as_field
from conventions.scoring.align.vocabulary import spelling_of
from conventions.settings.options import PathName, Paths
from conventions.settings.workspace import Workspace
from conventions.support.errors import ConfigError, ContentError
from conventions.support.grouping import grouped
from conventions.support.inputs import add_inputs, current_inputs, recording_inputs
from conventions.support.terminal import counted
from conventions.testset.balance import Balance, balance_of, unknown_words
from conventions.testset.comparable import require_comparable
from conventions.testset.dataset import Dataset, Item
from conventions.testset.facts import GENDER, PERSON, FactTable
from conventions.testset.plan import Plan
from conventions.testset.reader import SetOptions, SetReader
from conventions.testset.sampler import Parts, Sampler
from conventions.testset.speaker_pool import SpeakerPool

Row = dict[str, str | float | None]
Counts = dict[str, Callable[[Item], int]]


class Selection(NamedTuple):
    """The test set that `select_testset` drew."""

    utterances: list[Row]
    """The rows of the table, by heading. `part` is `distinct`, `shared` or `repeated`."""
    balance: Balance
    """Of the distinct part."""
    notes: list[str]
    inputs: list[str]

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
    """Draw a balanced test set from the transcripts or table of sentences in `pool`.

    `plan` gives its size and shape. No speaker or sentence of `train` is drawn. Returns a `Selection`, which
    is the same for the same pool, plan and seed. Raises `ContentError` if the pool cannot meet the plan,
    `ReadError` for a file that cannot be read, and `ConfigError` for options that do not fit the pool.
    """
    plan, reader = plan or Plan(), SetReader(options)
    dataset, trained = reader.read(pool), reader.read(train, is_training=True) if train else Dataset()
    if not any(item.sentence for item in dataset.items):
        raise ConfigError("the pool has no sentences; give transcripts, or a table with a `text` column")
    if plan.closed and not dataset.lexicon:
        raise ConfigError("a closed vocabulary needs the recogniser's words; give them with --lexicon")
    recorded, notes = bool(dataset.speakers.names) and not plan.prompts, reader.notes
    if not recorded:
        dataset.speakers = reader.speaker_table if reader.speaker_table.names else _numbered_speakers(plan)
    elif len(dataset.speakers.names) == 1 < plan.speakers:
        raise ContentError("the pool has one speaker; if it holds sentences to be recorded, use --prompts")
    if train:
        require_comparable(trained, dataset, reader.speaker_table)
    if recorded and (path := next(iter(trained.unattributed), None)):
        notes.append(f"{path} does not say who speaks, so only its sentences are kept out")
    usual = reader.workspace.convention_in(implied=reader.workspace.defaults["convention"]).name
    for name in sorted(dataset.conventions - {usual}):
        notes.append(f"the text is in the `{name}` convention; read the set with --convention {name}")
    measures, groups = reader.columns.among(dataset.fact_names)
    counts: Counts = {"word_count": lambda item: len(item.words)}
    if dataset.lexicon:
        counts["oov_count"] = _unknown_counter(dataset, dataset.lexicon)
    items = _eligible(dataset, trained, plan, measures, reader)

    # Unlike `Generator`, `RandomState` gives the same numbers in every release of numpy.
    random = np.random.RandomState(plan.seed)
    people = {key: str(dataset.speakers.get(key).get(PERSON, key)) for key in dataset.speakers.names}
    keys = sorted(key for key in people if not any(map(trained.speakers.matches, (key, people[key]))))
    evened = [name for name in groups if name != GENDER or not plan.any_gender]
    speakers = SpeakerPool(dataset.speakers, [keys[at] for at in random.permutation(len(keys))], evened)
    if GENDER not in groups and not plan.any_gender:
        notes.append("no gender is known, so genders are not balanced; give --speaker-table")
    if left_out := len(keys) - len(speakers.order):
        notes.append(f"left out {counted(left_out, 'speaker')} of unknown gender")
    sampler = Sampler(items, speakers, plan, random, measures, list(counts.values()))
    parts = sampler.from_recordings(notes) if recorded else sampler.from_prompts()
    return Selection(
        _rows(parts, dataset, recorded, [*groups, *measures], counts),
        balance_of(grouped(parts["distinct"], lambda item: item.speaker), dataset, reader.columns),
        list(dict.fromkeys(notes)),
        sorted(current_inputs()),
    )


def _numbered_speakers(plan: Plan) -> FactTable:
    """For sentences that are to be recorded by speakers who are yet to be found."""
    speakers = FactTable()
    for number in range(plan.speakers):
        facts = {} if plan.any_gender else {GENDER: ("female", "male")[number % 2]}
        speakers.add(f"speaker{number + 1:0{len(str(plan.speakers))}}", facts, "")
    return speakers


def _unknown_counter(dataset: Dataset, lexicon: Lexicon) -> Callable[[Item], int]:
    """Gives the number of an item's words that the lexicon lacks."""
    unknown = unknown_words(dataset.items, lexicon).unknown
    return lambda item: sum(spelling_of(word) in unknown for word in item.words)


def _eligible(
    dataset: Dataset, trained: Dataset, plan: Plan, measures: Sequence[str], reader: SetReader
) -> list[Item]:
    """In each recording's own order, and the same whatever the order of the files."""
    seen = {item.sentence for item in trained.items}
    faults: dict[str, Callable[[Item], object]] = {
        "with malformed markup": lambda item: item.malformed,
        "too short or too long": lambda item: not plan.fits(len(item.words)),
        "with a sentence of the training set": lambda item: item.sentence in seen,
    }
    if plan.closed and dataset.lexicon:
        faults["with a word outside the lexicon"] = _unknown_counter(dataset, dataset.lexicon)
    if plan.within:
        wider = Lexicon([Path(plan.within)], (), reader.workspace.options.get("encoding", "utf-8"))
        faults[f"with a word outside {plan.within}"] = _unknown_counter(dataset, wider)

    def fault_of(item: Item) -> str:
        lacking = (f"with no {name}" for name in measures if name not in item.facts)
        return next((why for why, applies in faults.items() if applies(item)), next(lacking, ""))

    by_fault = grouped(dataset.items, fault_of)
    items = by_fault.pop("", [])
    left_out = [f"left out {counted(len(each), 'utterance')} {why}" for why, each in by_fault.items()]
    if not items:
        raise ContentError(f"no utterance can be drawn: {'; '.join(left_out)}")
    reader.notes += left_out
    return sorted(items, key=lambda item: (item.speaker, item.side.recording, item.start or 0))


def _rows(
    parts: Parts, dataset: Dataset, recorded: bool, columns: Sequence[str], counts: Counts
) -> list[Row]:
    rows: list[Row] = []
    numbers: Counter[str] = Counter()
    for part, items in parts.items():
        for item in sorted(items, key=lambda item: item.speaker):
            name, facts = dataset.speakers.names[item.speaker], dataset.speakers.get(item.speaker)
            numbers[name] += 1
            row: Row = {"id": item.id, "speaker": name, "part": part}
            if not recorded:
                row |= {"id": f"{as_field(name)}-{numbers[name]:04}", "prompt_id": item.id}
            elif item.start is not None:
                recording, channel = dataset.recording_names[item.side.recording], item.side.channel or None
                row |= {"recording": recording, "channel": channel}
                row |= {"start": seconds(item.start), "end": seconds(item.end)}
            row |= {column: facts.get(column, item.facts.get(column)) for column in columns}
            rows.append(
                row | {heading: count(item) for heading, count in counts.items()} | {"text": item.text}
            )
    headings = dict.fromkeys(name for row in rows for name, value in row.items() if value is not None)
    return [{name: row.get(name) for name in headings} for row in rows]

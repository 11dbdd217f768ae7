"""Each speed trick gives what the plain way gives."""

import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import conventions
from conventions.normalizing.normalizer import Normalizer
from conventions.normalizing.notation import split_words
from conventions.normalizing.style import Style
from conventions.normalizing.wording import Wording
from conventions.scoring.align import aligner
from conventions.scoring.align.cost_table import RunningMinimum
from conventions.scoring.align.ragged import Ragged
from conventions.scoring.inputs import joins
from conventions.scoring.inputs.encoding import Encoder
from conventions.scoring.inputs.transcript_set import TranscriptSet
from conventions.settings.workspace import Workspace
from tests.scoring.nist_tools import aligned, random_texts


def as_lists(rows):
    return [rows.values[rows.span(row)].tolist() for row in range(len(rows))]


@pytest.mark.parametrize("reach", [0, 1, 2, 3, 4, 31, 32, 200])
def test_doubling_shifts_give_the_running_minimum(reach):
    # Each run is lower than the one before, as each hypothesis of a batch is.
    chance, length = np.random.default_rng(reach), 20_000
    values = chance.integers(0, 1000, length) - 1000 * (np.arange(length) // (reach + 1))
    minimum = RunningMinimum(length, reach, np.int64)
    minimum.values[:] = values
    assert np.array_equal(minimum.into(np.empty_like(values)), np.minimum.accumulate(values))


@given(
    st.lists(st.lists(st.integers(0, 3), max_size=5), max_size=5),
    st.lists(st.lists(st.integers(0, 9), max_size=3), min_size=4, max_size=4),
)
def test_expanding_replaces_each_value_by_its_row(rows, table):
    expanded = Ragged.from_lists(rows).expanded(Ragged.from_lists(table))
    assert as_lists(expanded) == [[each for value in row for each in table[value]] for row in rows]


def test_trimming_common_words_changes_no_step(monkeypatch):
    first, middle, other, last = (
        random_texts(seed, 1000, empty_choice=False, longest=3) for seed in range(4)
    )
    sides = [list(map(" ".join, zip(first, each, last, strict=True))) for each in (middle, other)]
    trimmed = aligned(*sides)
    monkeypatch.setattr(aligner, "LONGEST_RUN", 0)
    whole = aligned(*sides)
    assert list(map(trimmed.steps, range(1000))) == list(map(whole.steps, range(1000)))


TOKENS = ["so", "$5", "million", "9", "mm", "May", "5", "St.", "Main", "<unk>", "1/2", "é"]


def texts(extra=()):
    chance = random.Random(1)
    return [" ".join(chance.choices([*TOKENS, *extra], k=chance.randrange(6))) for _ in range(300)]


@pytest.mark.parametrize("kind", ["trn", "ctm"])
def test_encoding_in_bulk_gives_the_normalizers_words(write, kind):
    lines = [f"{text} (s{n % 3}-{n})" for n, text in enumerate(texts(["{ a / $5 }", "(uh)", "a\tb"]))]
    if kind == "ctm":
        lines = [f"r {n % 2 + 1} {n} 1 {word}" for n, word in enumerate(" ".join(texts()).split())]
        random.Random(2).shuffle(lines)
    workspace, style = Workspace({}), Style("any")
    transcripts = TranscriptSet(workspace.find(write(f"a.{kind}", "\n".join(lines))), workspace.open)
    encoder = Encoder(wording := Wording(style))
    rows, words = as_lists(encoder.encode(transcripts, "ref").words), list(encoder.units)
    plain = Normalizer(wording.style, transcripts.transcripts[0].convention, readings=True)
    plain = plain.for_texts(text for tier in transcripts.tiers for text in tier.texts)
    expected = [split_words(text) for tier in transcripts.tiers for text in plain.tier(tier).texts]
    assert [[words[number] for number in row] for row in rows] == expected


def test_timed_words_are_read_with_their_neighbours_in_time(write):
    words = conventions.normalize(write("a.ctm", "c A 2 1 million\nc A 1 1 $5\n"))
    assert [each.text for each in words] == ["MILLION DOLLARS", "FIVE"]


def test_the_pairs_that_may_join_are_found_in_any_block(monkeypatch):
    monkeypatch.setattr(joins, "_WORDS_IN_BLOCK", 7)
    words = ["", "A", "B", "É", "AB", "BA", "ABÉ", "ÉÉA", "C", "D", "CD" * 30, "CD" * 31]
    chance = random.Random(1)
    sides = [
        [chance.choices(range(len(words)), k=chance.choice([0, 1, 3, 20])) for _ in range(500)] for _ in "ab"
    ]
    found = joins.may_join(words, *map(Ragged.from_lists, sides))
    for is_found, one, other in zip(found, *sides, strict=True):
        for pieces, wholes in (one, other), (other, one):
            starts = tuple(words[a] + words[b] for a, b in pairwise(pieces) if a and b)
            assert is_found or not any(words[each].startswith(starts) for each in wholes)
    assert not found.all()

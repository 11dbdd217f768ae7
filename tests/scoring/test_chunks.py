from hypothesis import given, settings
from hypothesis import strategies as st

from conventions.scoring.inputs.chunks import split_texts


def round_trip(texts):
    chunks, rows = split_texts(texts)
    assert len(set(chunks)) == len(chunks)
    return [[chunks[number] for number in rows.values[rows.span(row)]] for row in range(len(rows))]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text("aaaab \n\0\té語", max_size=30)))
def test_any_text_comes_back(texts):
    assert round_trip(texts) == [
        [chunk for chunk in text.replace("\n", " ").split(" ") if chunk] for text in texts
    ]


def test_chunks_that_share_a_slot_stay_apart():
    texts = [f"w{number} w{number // 2} a-long-word-{number % 7}" for number in range(20_000)]
    assert round_trip(texts) == [text.split() for text in texts]


def test_chunks_that_differ_only_in_their_last_byte_stay_apart_at_every_length():
    texts = [f"{'x' * length}{last}" for length in range(20) for last in "ab\0"] * 20
    assert round_trip(texts) == [[text] for text in texts]

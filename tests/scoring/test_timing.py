import numpy as np

from conventions.scoring.compare.boundaries import match_boundaries
from conventions.scoring.pairing.timing import assign_words


def assigned(segment_ends, *words):
    starts, durations = np.array(words).T
    return assign_words((np.array(segment_ends) * 1e6).round().astype(int), starts + durations / 2).tolist()


def test_a_word_goes_by_its_midpoint_and_the_last_segment_takes_the_rest():
    assert assigned([1, 3], (0.2, 0.2), (0.8, 0.3), (0.95, 0.25), (9, 1)) == [0, 0, 1, 1]


def test_a_midpoint_on_an_end_goes_where_sclite_puts_it():
    assert assigned([2.2, 5], (2.1, 0.2)) == [0]
    assert assigned([2.1, 5], (2.0, 0.2)) == [1]


def test_of_overlapping_segments_the_earlier_takes_the_words():
    assert assigned([5, 3, 8], (2, 0.5), (4, 0.5), (6, 1)) == [0, 0, 2]


def test_a_boundary_is_matched_once():
    assert match_boundaries([100, 110, 500, 900], [0, 120, 520, 700, 921], 20) == ([110, 900], [0, 700, 921])

import pytest

from conventions.model.identity import Recording, Side, audio_channels, distinct_names, split_side
from tests.formats.samples import read, short_grid, write


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("sw2001A", ("sw2001", "A")),
        ("call-b", ("call", "b")),
        ("x_ch2", ("x", "ch2")),
        ("Anna", ("Anna", "")),
        ("A", ("A", "")),
    ],
)
def test_a_name_splits_into_recording_and_channel(name, parts):
    assert split_side(name) == parts


@pytest.mark.parametrize(
    "expected",
    [
        {"1": 0, "2": 1},
        {"0": 0, "1": 1, "3": 3, "C": 2},
        {"3": 2, "C": None},
        {"A": 0, "a": 0, "right": 1, "far": None},
        {"ch0": 0, "ch1": 1},
    ],
)
def test_no_two_labels_share_an_audio_channel(expected):
    assert audio_channels(expected) == expected


def test_a_reader_counts_each_recordings_channels_its_own_way(tmp_path):
    path = write(tmp_path, "a.stm", "p 0 s 0 1 so\np 1 t 0 1 so\nq 1 s 0 1 so\n")
    assert [tier.side for tier in read(path).tiers] == [
        Side(Recording("p"), "0", 0),
        Side(Recording("p"), "1", 1),
        Side(Recording("q"), "1", 0),
    ]


def test_files_of_one_name_in_two_folders_are_two_recordings(tmp_path):
    names = ["ref/s1/01.TextGrid", "ref/s2/01.TextGrid", "ref/s2/02.TextGrid", "hyp/s2/01.TextGrid"]
    *ours, theirs = (
        read(write(tmp_path, name, short_grid(("Ann", "so we went")))).tiers[0].side.recording
        for name in names
    )
    assert list(distinct_names(ours).values()) == ["s1_01", "s2_01", "02"]
    assert theirs.is_named_by_file and theirs.closest(ours[:2]) == [ours[1]]
    assert Recording("01", str(tmp_path / "hyp")).closest(ours[:2]) == ours[:2]


@pytest.mark.parametrize(
    ("file", "tier", "expected"),
    [("call-B", "Ann", ("B", 1)), ("call", "right", ("right", 1)), ("call", "2", ("", None))],
)
def test_the_name_of_a_file_or_a_tier_may_say_where_to_listen(tmp_path, file, tier, expected):
    (found,) = read(write(tmp_path, f"{file}.TextGrid", short_grid((tier, "so we went")))).tiers
    assert found.audio_side == Side(Recording("call", str(tmp_path)), *expected)

"""The list from which others lay out the real data."""

from pathlib import Path

import pytest

_, *FOLDERS = (
    each.split() for each in Path(__file__).with_name("real_data_files.txt").read_text().split("\n\n")
)


@pytest.mark.parametrize("listed", FOLDERS, ids=lambda listed: listed[0])
def test_a_set_has_the_listed_files(data, listed):
    folder, *names = listed
    present = {path.name for path in (data / (folder + names[0])).parent.iterdir()}
    assert set(names) - present == set()

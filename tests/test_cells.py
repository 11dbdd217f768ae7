from datetime import date
from pathlib import Path

import pytest

from conventions.io.cells import Column
from conventions.support.errors import ReadError


def column(*cells, heading="time", separator=";"):
    return Column(Path("log.csv"), heading, cells, lambda row: row + 2, separator)


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "20240131", "31/01/2024", "1/31/2024", "31.01.2024", "1/31/24"),
        *("31 Jan 2024", "31-Jan-24", "Wednesday, January 31st, 2024", "2024-01-31T23:00:00-05:00"),
        "1/31/2024 9:05 AM",
    ],
)
def test_a_date_with_one_reading(cell):
    assert column(cell).dates() == [date(2024, 1, 31)]


def test_the_column_or_the_user_settles_the_order():
    assert column("01/02/2024", "13/02/2024").dates()[0] == date(2024, 2, 1)
    assert column("01/02/2024", "02/13/2024").dates()[0] == date(2024, 1, 2)
    assert column("01/02/2024", "2024-03-04").dates("dmy") == [date(2024, 2, 1), date(2024, 3, 4)]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024"], "log.csv:2: `01/02/2024`.* --date-order dmy or --date-order mdy$"),
        (["2024-03-20", "01.02.2024"], "log.csv:3: .*more than one way"),
        (["13/02/24"], "dmy or --date-order ymd"),
        (["13/02/2024", "02/13/2024"], "log.csv:3: .*does not agree with `13/02/2024` on line 2"),
        (["45322"], "is not a date"),
        (["2024-02-30"], "is not a date"),
        (["31 Jan"], "is not a date"),
        ([""], "the empty cell"),
    ],
)
def test_a_date_is_never_guessed(cells, message):
    with pytest.raises(ReadError, match=message):
        column(*cells).dates()


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        *(
            ("time", cell)
            for cell in ("1:30:00", "1h30", "1 h 30 min", "1.5 hours", "1,5 h", "90m", "1:30 h")
        ),
        *(("Time (h)", "1,5"), ("hours", "1.5"), ("time (h:mm)", "1:30"), ("time (mm:ss)", "90:00")),
        *(("timeSpentMinutes", "90"), ("time_s", "5 400"), ("minutes", "1h30"), ("Hour(s)", "1.5")),
    ],
)
def test_a_time_spent_with_one_reading(heading, cell):
    assert column(cell, heading=heading).seconds() == [5400]


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [
        *(("time", cell, "--time-unit") for cell in ("1:30", "1,5", "90")),
        ("time (min)", "1,500", "--decimal-mark comma or --decimal-mark point"),
        ("time (min)", "1.500", "--decimal-mark"),
        *(("hours", cell, "not a length of time") for cell in ("-1", "1:75", "2 days", "9:00-10:30", "nan")),
        ("hours", "1:30 PM", "not a length of time"),
        ("hours", "1 1/2", "not a length of time"),
    ],
)
def test_a_time_spent_is_never_guessed(heading, cell, message):
    with pytest.raises(ReadError, match=message):
        column(cell, heading=heading).seconds()


def test_the_user_settles_the_unit_but_cannot_contradict_the_heading():
    assert column("1:30", "2").seconds("minutes") == [90, 120]
    with pytest.raises(ReadError, match="says hours"):
        column("2", heading="hours").seconds("minutes")


def test_numbers():
    assert column("1.234", "2,5", "", "12,5 %").numbers() == [1234, 2.5, None, 0.125]
    assert column("1,234", "-2.5e1").numbers() == [1234, -25]
    assert column("1.234", separator=",").numbers() == [1.234]
    assert column("1.234").numbers("point") == [1.234]

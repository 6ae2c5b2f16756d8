from datetime import date

import pytest

from axiolens.errors import InputError
from axiolens.sources.dates import read_dates


@pytest.mark.parametrize(
    "cell",
    [
        *("2021-03-24", "2021/3/24", "20210324", "20210324.0", "202103241230", "20210324123059"),
        *("20210324T123059Z", "2021-03-24T12:30:00+01:00", "2021-03-24 12:30:00.5 UTC"),
        *("24.03.2021", "24. 3. 21", "24/03/2021", "3/24/21", "03/24/2021 10:00:00 AM"),
        *("24 March 2021", "24th of March, 2021", "24-Mar-21", "24mar2021", "Mar. 24, 2021"),
        *("Wednesday, March 24th, 2021", "Wed Mar 24 20:19:24 +0000 2021", "2021年3月24日"),
        *("Wed, 24 Mar 2021 12:30:00 GMT", "24MAR2021:12:30:00", "2021-Mar-24", " 44279 "),
        *("1616589000", "1616589000.5", "1616589000000", "1616589000000000000"),
    ],
)
def test_spellings_of_a_day(cell):
    assert read_dates([cell, ""], "when") == [date(2021, 3, 24), None]


@pytest.mark.parametrize(
    ("cell", "month"),
    [
        *(("201101", 1), ("201105", 5), ("2011-05", 5), ("2011m5", 5), ("05/2011", 5)),
        *(("Sept 2011", 9), ("2011Q3", 7), ("Q2 2011", 4), ("2011", 1), ("2011.0", 1)),
        *(("2 Q 2011", 4), ("2011h2", 7), ("2011w1", 1), ("40 WK 2011", 10)),
    ],
)
def test_a_period_is_its_first_day(cell, month):
    assert read_dates([cell], "when") == [date(2011, month, 1)]


@pytest.mark.parametrize(
    "cell",
    [
        "201113",
        "210304",
        "110503",
        "7",
        "March",
        "Mar-21",
        "12:30",
        "2021-02-30",
        "wave 2",
        "2011.5",
    ],
)
def test_what_would_take_a_guess_is_refused(cell):
    with pytest.raises(InputError, match="not a date"):
        read_dates([cell], "when")


def test_day_or_month_first_is_taken_from_the_column_or_asked():
    assert read_dates(["01/02/2024", "01/13/2024"], "when")[0] == date(2024, 1, 2)
    assert read_dates(["01/02/2024"], "when", "dmy") == [date(2024, 2, 1)]
    for cell in ("01/02/2024", "21-03-04"):
        with pytest.raises(InputError, match="date_order='dmy'"):
            read_dates([cell], "when")
    with pytest.raises(InputError, match="mixes"):
        read_dates(["13/01/2024", "01/13/2024"], "when")

import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from generator.hutter.figures import read_date, read_percent, read_size, read_whole_number, size_with_unit
from tests.hutter.examples import SPELLINGS, UNREADABLE


@pytest.mark.parametrize("typed", SPELLINGS)
def test_separators_do_not_change_a_number(typed):
    assert read_whole_number(typed) == 99_420_425


@pytest.mark.parametrize(("typed", "cause"), [*UNREADABLE, (9.0, "decimal point"), (True, "whole number")])
def test_an_unclear_number_is_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        read_whole_number(typed)


@pytest.mark.parametrize(
    ("typed", "size"), [("10 GiB", 10 * 2**30), ("10GB", 10**10), ("14,000 MiB", 14_000 * 2**20), (512, 512)]
)
def test_decimal_and_binary_units_differ(typed, size):
    assert read_size(typed) == size


@pytest.mark.parametrize(
    ("typed", "cause"), [("10 G", "unit"), ("10 Gb", "unit"), ("1.500 GB", "decimal point")]
)
def test_an_unclear_size_is_refused(typed, cause):
    with pytest.raises(ValueError, match=cause):
        read_size(typed)


@given(st.integers(1, 10**5), st.sampled_from([1, 10**3, 2**10, 10**9, 2**30, 2**40]))
def test_a_printed_size_reads_back_exactly(count, factor):
    assert read_size(size_with_unit(count * factor)) == count * factor


@pytest.mark.parametrize("typed", [0.1, "0.1%", "0,1 %"])
def test_a_percentage_is_the_decimal_that_was_typed(typed):
    assert read_percent(typed) == Decimal("0.1")


def test_a_date_must_start_with_its_year():
    assert read_date("2024/2/1") == datetime.date(2024, 2, 1)
    with pytest.raises(ValueError, match="year-month-day"):
        read_date("01/02/2024")

import json

import pytest

from tests.hutter.offline import hutter_here

RECORD = ("--record-size", "100,424,672")


@pytest.mark.parametrize(
    ("size", "record", "eligible", "award"),
    [
        ("110793128", "112578322", True, 7929),
        ("100,424,672", "108 521 870", True, 37307),
        ("99.420.425", "100_424_672", True, 5000),
        ("99'420'426", "100424672", False, 0),
        ("200 MB", "100424672", False, 0),
    ],
)
def test_json_has_eligibility_and_the_award_to_the_nearest_euro(size, record, eligible, award):
    status, said = hutter_here("award", size, "--record-size", record, "--json")
    facts = json.loads(said)
    assert (status, facts["eligible"], facts["award_eur"]) == (0, eligible, award)


def test_only_the_threshold_itself_is_flagged_for_a_judge():
    said = [hutter_here("award", size, *RECORD)[1] for size in (99_420_424, 99_420_425, 99_420_426)]
    assert ["ask a judge" in text for text in said] == [False, True, False]
    assert "0.999999% better" in said[2]
    assert "at most 99,420,425, 1 fewer" in said[2]


def test_a_size_above_the_record_is_called_worse():
    assert ": 10.000000% worse." in hutter_here("award", 110, "--record-size", 100)[1]


@pytest.mark.parametrize("size", ["0", "99.420", "1e8", "99,42,0425", "", "many"])
def test_a_size_that_is_unclear_is_bad_usage(size):
    assert hutter_here("award", size)[0] == 2

import pytest

from generator.decide.bands import band_of, difficulty


@pytest.mark.parametrize(
    ("differing", "band"),
    [
        *[(0, "equivalent"), (1, "subtle"), (49, "subtle"), (50, "debug"), (200, "debug")],
        *[(201, "warmup"), (300, "warmup"), (301, "too_easy"), (1000, "too_easy")],
    ],
)
def test_the_edges_of_the_bands_are_exact(differing, band):
    assert band_of(differing, 1000) == band


def test_difficulty_follows_the_published_formula():
    assert difficulty(9, 100, witness_size=10, killed_by=1) == 0.62  # 0.6 * 0.7 + 0.2 * 0.5 + 0.2 * 0.5
    assert difficulty(0, 100, witness_size=None, killed_by=0) == 1

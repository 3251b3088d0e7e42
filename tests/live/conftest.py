import pytest

from tests.live.rounds import live_round


@pytest.fixture(scope="module")
def _module_round():
    with live_round() as live:
        yield live


@pytest.fixture
def live(_module_round):
    """A round under the default rules, not yet opened. Emptying one is much quicker than making one."""
    _module_round.sql(
        """WITH a AS (DELETE FROM answer), b AS (DELETE FROM spending), c AS (DELETE FROM submission),
                d AS (DELETE FROM candidate), e AS (DELETE FROM procrastinate_jobs)
           UPDATE contest SET opens_at = NULL, void = '{}', organiser_token_hash = NULL, length = %s""",
        _module_round.round.rules.length,
    )
    return _module_round

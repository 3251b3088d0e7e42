"""The organiser's page, on a real server."""

import re

import pytest
from playwright.sync_api import expect

from tests.live.browsing import HOSTILE, PAGES, assert_usable, new_tab, poll_now
from tests.live.rounds import live_round

pytestmark = [pytest.mark.chromium, pytest.mark.postgres]


def test_it_shows_the_queue_and_warns_about_workers(browser):
    with live_round(PAGES) as live, new_tab(browser) as tab:
        token = live.token("Ada")
        tab.goto(f"{live.address}organiser#{token}")
        expect(tab.get_by_role("heading", name="This link does not work")).to_be_visible()
        tab.goto(f"{live.address}organiser#{live.organiser_token()}")
        expect(tab.locator("#stage")).to_have_text("Waiting")
        expect(tab.locator("#no-worker")).to_be_visible()
        expect(tab.locator("#weak-host")).to_be_hidden()

        live.open()
        live.pass_time(minutes=30)
        repair = {"question": live.debug.id, "language": "python", "code": live.fix()}
        for id in "abc":
            live.client(token=token).put(f"api/submissions/{id}", json=repair).raise_for_status()
        live.give_verdict("Ada", 1, "cpu_limit")
        (worker,) = live.sql("INSERT INTO procrastinate_workers DEFAULT VALUES RETURNING id")
        live.sql("INSERT INTO slot VALUES (%s, %s, true)", worker["id"], HOSTILE)
        poll_now(tab)
        expect(tab.locator("#queued")).to_have_text("2")
        expect(tab.locator("#clock")).to_have_text(re.compile(r"1:30:00|1:29:\d\d"))
        expect(tab.get_by_role("row", name="Over the CPU limit 1")).to_be_visible()
        expect(tab.locator("#workers")).to_contain_text(HOSTILE)
        expect(tab.locator("#no-worker")).to_be_hidden()
        expect(tab.locator("#weak-host")).to_be_visible()
        assert_usable(tab)

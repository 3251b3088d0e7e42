import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import pytest

from generator.contest.paper.lifecycle import checked_bank
from generator.contest.settings import read_project
from tests.website.projects import contents, copy_of_built_project, run

pytestmark = pytest.mark.slow


@pytest.fixture
def project(tmp_path):
    return copy_of_built_project(tmp_path)


def test_mkdocs_builds_the_same_bytes_from_a_cold_cache_elsewhere_on_another_day(project, site):
    shutil.rmtree(project / "site")
    shutil.rmtree(project / ".veritem")
    done = run("mkdocs", "build", "--strict", cwd=project, SOURCE_DATE_EPOCH="1000000000")
    assert done.returncode == 0, done.stderr
    assert contents(project / "site") == contents(site)


def test_mkdocs_reports_an_error_in_a_spec_with_our_exit_status(project):
    (project / "items/clamp/spec.imp").write_text("fn clamp(")
    done = run("mkdocs", "build", cwd=project)
    assert done.returncode == 2
    assert "spec.imp:1:" in done.stderr
    assert "Traceback" not in done.stderr


def test_links_follow_the_sites_style_of_address_and_spare_a_dropped_guide(project):
    shutil.rmtree(project / "docs/hutter")
    (project / "docs/guides/appellants.md").unlink()
    done = run("mkdocs", "build", "--no-directory-urls", cwd=project)
    assert done.returncode == 0, done.stderr
    html = (project / "site/items/clamp/audit.html").read_text()
    assert '<a href="index.html">Clamping</a>' in html
    assert "The guide for appellants has" in html


def test_a_large_bank_is_left_out_of_the_menu_and_reached_from_its_index(project, site):
    few = "from generator.website import plugin; plugin._MOST_ITEMS_IN_THE_MENU = 1"
    script = f"{few}; from mkdocs.__main__ import cli; cli(['build', '--strict'])"
    subprocess.run([sys.executable, "-c", script], cwd=project, check=True)
    assert 'href="../hostile/"' in (site / "items/clamp/index.html").read_text()
    assert 'href="../hostile/"' not in (project / "site/items/clamp/index.html").read_text()
    assert 'href="hostile/"' in (project / "site/items/index.html").read_text()


@contextmanager
def serving(project):
    """Yields a function that waits for a line of the log, and one that fetches a page."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    command = [sys.executable, "-m", "mkdocs", "serve", "--dev-addr", address]
    with subprocess.Popen(command, cwd=project, stderr=subprocess.PIPE, text=True) as server:
        # Only there to end a hang.
        watchdog = threading.Timer(300, server.kill)
        watchdog.start()

        def wait_for(text):
            assert any(text in line for line in server.stderr), f"the server ended before {text!r}"

        def page(path):
            with build_opener(ProxyHandler({})).open(f"http://{address}/some/where/{path}") as response:
                return response.read().decode()

        try:
            wait_for("Serving on")
            yield wait_for, page
        finally:
            watchdog.cancel()
            server.send_signal(signal.SIGINT)
            # Python drops an interruption that lands in a finaliser.
            with suppress(subprocess.TimeoutExpired):
                server.wait(10)
            server.kill()


def test_serve_survives_a_broken_item_and_rebuilds_when_it_is_mended(project):
    with serving(project) as (wait_for, page):
        brief = project / "items/clamp/brief.md"
        brief.write_text("No title.\n")
        wait_for("brief.md")
        brief.write_text("# Mended\n\nText.\n")
        wait_for("Documentation built")
        assert '<h1 id="item">Mended</h1>' in page("items/clamp/")


def test_serve_shows_an_edit_as_a_draft_and_then_whole(project):
    with serving(project) as (wait_for, page):
        spec = project / "items/clamp/spec.imp"
        spec.write_text(f"# Edited\n{spec.read_text()}")
        wait_for("Documentation built")
        audit = page("items/clamp/audit/")
        assert "# Edited" in audit and ">Draft<" in audit and 'id="languages"' not in audit
        wait_for("Documentation built")
        audit, item = page("items/clamp/audit/"), page("items/clamp/")
        assert "# Edited" in audit and ">Draft<" not in audit + item and 'id="languages"' in audit
        assert "Practise on this item" in item


def test_a_draft_is_not_cached_so_a_build_checks_it_whole(project):
    spec = project / "items/clamp/spec.imp"
    spec.write_text(f"# Edited\n{spec.read_text()}")
    drafted, whole = (checked_bank(read_project(project), drafts) for drafts in (True, False))
    assert drafted.has_drafts and not whole.has_drafts and drafted.reused == whole.reused
    assert [item.listings for item in drafted.practice] == [item.listings for item in whole.practice]

"""What a candidate's agent sends, in a word each."""

import time


def question_of(live, kind):
    return next(question.id for question in live.round.paper.questions if question.kind == kind)


def answer(live, client, given="yes", confidence=0.8, kind="predict"):
    body = {"answer": given, "confidence": confidence}
    return client.put(f"api/answers/{question_of(live, kind)}", json=body)


def submit(live, client, id, code=None, language="python"):
    body = {"question": live.debug.id, "language": language, "code": code or live.fix(language)}
    return client.put(f"api/submissions/{id}", json=body)


def name_line(live, client, act, offset=0):
    """`act` is `guess` or `bisect`. The offset counts from the first line that may be named."""
    body = {"language": "python", "line": live.shown().header_lines + 1 + offset}
    return client.post(f"api/questions/{live.debug.id}/{act}", json=body)


def state(client):
    return client.get("api/state").raise_for_status().json()


def outcome(reply):
    """A refusal's word, or else the status."""
    return reply.json()["error"] if reply.is_error else reply.status_code


def counts(live):
    """Submissions, lines of the budget log, and jobs."""
    tables = ("submission", "spending", "procrastinate_jobs")
    return tuple(live.sql(f"SELECT count(*) FROM {table}")[0]["count"] for table in tables)


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def someone_waits_for_a_lock(live):
    return live.sql(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )

"""Repairs in the real sandbox."""

import re

import pytest

from generator.bank.programs import programs_of
from generator.contest.live_rules.activity import Verdict
from generator.imp.points import points_of
from generator.live import judging
from generator.live.judging import Judge
from generator.live.round import LiveRound
from generator.live.runner import own_sandbox
from generator.questions.live_rules import LiveRules
from generator.support.errors import CouldNotCheck
from generator.targets.toolchains import point_lines
from tests.helpers import docker
from tests.live.rounds import live_contest, reference_code

pytestmark = pytest.mark.docker
LANGUAGES = ("python", "typescript", "rust")


class Bench:
    def __init__(self, sandbox, folder, image=None, **rules):
        self.opening = live_contest(LiveRules(**rules)).opening
        (self.question,) = LiveRound(self.opening, "").debug_questions
        self.judge = Judge(
            self.opening.debug_questions[self.question.id], sandbox, folder, image or docker.runner()
        )
        self.shown = {text.language: text for text in self.question.programs[0].texts}

    def fix(self, language):
        return reference_code(self.opening, self.question, language)

    def fixed_python_with(self, lines):
        return self.judge.judge("python", f"{lines}\n{self.fix('python')}")


@pytest.fixture(scope="module")
def place():
    with own_sandbox(docker.client(), docker.runner()) as found:
        yield found
    assert not found[1].exists() and docker.containers_under(found[1]) == []


@pytest.fixture(scope="module")
def bench(place):
    return Bench(*place)


@pytest.fixture(scope="module")
def tight(place):
    return Bench(*place, cpu_seconds=1, memory_mb=256, output_kb=10)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_true_fix_passes_and_the_shown_program_fails_without_a_word(bench, language):
    whole_file = (bench.fix(language) + bench.shown[language].helpers).replace("\n", "\r\n")
    assert bench.judge.judge(language, whole_file).verdict is Verdict.PASSED
    judged = bench.judge.judge(language, bench.shown[language].code)
    assert (judged.verdict, judged.message, judged.runner) == (Verdict.FAILED, "", docker.runner())


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_does_not_compile_gets_the_compiler_s_words_and_its_own_line_number(bench, language):
    code = bench.fix(language) + ") oops\n"
    judged = bench.judge.judge(language, code)
    assert judged.verdict is Verdict.DOES_NOT_COMPILE
    assert re.search(rf"(line |:){code.count(chr(10))}\b", judged.message), judged.message


def test_one_wrong_point_fails(bench):
    program = programs_of(bench.opening.sources[bench.question.subject]).spec
    entry, points = program.program.entry_name, sum(1 for _ in points_of(program.domain))
    wrapper = f"\nreal, calls = {entry}, iter(range(1, 10**9))\n"
    wrapper += f"{entry} = lambda *a: None if next(calls) == %d else real(*a)\n"
    assert bench.judge.judge("python", bench.fix("python") + wrapper % points).verdict is Verdict.FAILED
    assert bench.judge.judge("python", bench.fix("python") + wrapper % (points + 1)).verdict is Verdict.PASSED


def test_printing_does_no_harm_and_leaving_early_does_not_pass(bench):
    assert bench.fixed_python_with("print('debugging')").verdict is Verdict.PASSED
    assert bench.fixed_python_with("raise SystemExit").verdict is Verdict.FAILED


def test_a_repair_is_nobody_has_no_network_and_cannot_read_its_own_layout(bench):
    look = """
import os
seen = [os.getuid(), os.listdir("/sys/class/net"), sorted(os.listdir("/work")), os.access("/points.txt", os.W_OK)]
raise SystemExit(seen)
"""
    files = ["driver.py", "program0.pyc", "programs.py"]
    assert bench.fixed_python_with(look).message == str([65534, ["lo"], files, False])


def test_the_job_is_the_same_whatever_the_reference_gives(bench):
    """So nothing of the expected outcomes can be in it."""
    spec = programs_of(bench.opening.sources[bench.question.subject]).spec
    with bench.judge.job("python", bench.shown["python"].code) as job:
        (points,) = job.read_only.values()
        assert points.read_text() == "".join(
            point_lines([p], spec.program.entry.signature[0]) for p in points_of(spec.domain)
        )
        assert job.limits.disk == judging.SPARE_DISK
        assert bench.fix("python") not in "".join(path.read_text() for path in job.inputs.values())


@pytest.mark.parametrize(
    ("lines", "verdict"),
    [
        ("while True: pass", Verdict.CPU_LIMIT),
        ("hoard = [bytearray(b'x') * 10**7 for _ in range(200)]", Verdict.MEMORY_LIMIT),
        ("print('x' * 20_000)", Verdict.OUTPUT_LIMIT),
        ("import time; time.sleep(100)", Verdict.TIME_LIMIT),
    ],
)
def test_each_limit_is_a_verdict_of_its_own(tight, monkeypatch, lines, verdict):
    monkeypatch.setattr(judging.os, "getloadavg", lambda: (0, 0, 0))
    assert tight.fixed_python_with(lines) == judging.Judgement(verdict, "", docker.runner())


def test_processes_are_limited(bench):
    forks = """
import os, time
for made in range(1000):
    try:
        os.fork() or (time.sleep(30), os._exit(0))
    except OSError:
        raise SystemExit(str(made))
"""
    assert judging.PROCESSES - 5 < int(bench.fixed_python_with(forks).message) < judging.PROCESSES


def test_running_out_of_time_on_an_overloaded_host_is_our_fault(bench, place, monkeypatch):
    monkeypatch.setattr(judging.os, "getloadavg", lambda: (1000, 0, 0))
    limits = judging._limits
    monkeypatch.setattr(
        judging, "_limits", lambda *given: limits(*given).model_copy(update={"seconds": 0.01})
    )
    with pytest.raises(CouldNotCheck, match="so busy"):
        bench.judge.judge("rust", bench.fix("rust"))


def test_a_worker_whose_image_lacks_a_language_refuses_to_judge(place):
    with pytest.raises(CouldNotCheck, match=r"(?s)would judge wrongly.*python3: not found"):
        Bench(*place, image=docker.image()).judge.prove_ready("python")

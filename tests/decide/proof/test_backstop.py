"""Whatever becomes of the solver's process, the mutant is unknown and the build goes on."""

import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from generator.bank.bank import check_bank
from generator.decide.proof import backstop, proving, solver
from generator.decide.proof.results import SOLVER_FAILURES, Proof, ProofStatus, UnknownReason
from generator.decide.proof.scope import ProofLimits
from generator.support import children
from tests.bank.items import GAP, write_item
from tests.decide.proof.test_proving import proof
from tests.helpers.cli import ROOT
from tests.helpers.processes import outliving

pytestmark = pytest.mark.slow

EASY = ("return a / 4 * 4 + a % 4;", "return a;")
HARD = ("if len(xs) == 0 || xs[0] == 0 { return a; } return a / xs[0] * xs[0] + a % xs[0];", "return a;")
SQUARES = "for i in 0..24 { a = a * a; } return a"


@pytest.fixture(autouse=True)
def _fresh_process():
    backstop.PROCESS.stop()
    yield
    backstop.PROCESS.stop()


def unknown(reason):
    return Proof(ProofStatus.UNKNOWN, reason=reason)


def test_a_solver_that_swells_is_ended_and_the_next_proof_gets_a_new_one(monkeypatch):
    monkeypatch.setattr(children, "MAX_CHILD_BYTES", 150_000_000)
    found = proof(f"{SQUARES} & 6;", f"for j in 0..1 {{}} {SQUARES} & 2 | a & 4;", ProofLimits(0, gates=None))
    assert found == unknown(UnknownReason.MEMORY)
    assert proof(*EASY).status is ProofStatus.PROVED


def test_a_solver_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(solver, "MAX_SOLVER_SECONDS", 0.01)
    assert proof(*HARD, ProofLimits(resources=10**8), width=64) == unknown(UnknownReason.TIME)


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("exit 1", UnknownReason.SOLVER_FAILED),
        ("read _; kill -9 $$", UnknownReason.SOLVER_FAILED),
        ("read _; echo nonsense", UnknownReason.SOLVER_FAILED),
        ("exec sleep 600", UnknownReason.TIME),
    ],
)
def test_a_solver_that_crashes_or_stalls_settles_nothing(monkeypatch, script, reason):
    monkeypatch.setattr(backstop, "_COMMAND", ("/bin/sh", "-c", script))
    monkeypatch.setattr(solver, "MAX_SOLVER_SECONDS", 0.05 if reason is UnknownReason.TIME else 30)
    assert proof(*EASY) == unknown(reason)


def test_an_interruption_is_no_answer_and_leaves_none_for_the_next_proof(monkeypatch):
    usage = children.usage

    def interrupting(child):
        if usage(child).seconds > 0.5:
            raise KeyboardInterrupt
        return usage(child)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(children, "usage", interrupting)
        proof(*HARD, ProofLimits(resources=10**8), width=64)
    assert proof(*EASY).status is ProofStatus.PROVED


def test_a_build_goes_on_without_a_solver_and_keeps_no_such_result(tmp_path, monkeypatch):
    write_item(tmp_path / "items", "gap", GAP, settings="publish: 0")
    with monkeypatch.context() as patch:
        patch.setattr(backstop, "_COMMAND", (str(tmp_path / "absent"),))
        patch.setattr(proving, "MAX_SOLVER_FAILURES", 1)
        (record,) = check_bank(tmp_path / "items", tmp_path / "cache").practice
    reasons = [mutant.reason for mutant in record.mutants if mutant.reason]
    assert reasons[:2] == [UnknownReason.SOLVER_FAILED, UnknownReason.NOT_TRIED]
    again = check_bank(tmp_path / "items", tmp_path / "cache")
    assert again.reused == 0
    assert SOLVER_FAILURES.isdisjoint(mutant.reason for mutant in again.practice[0].mutants)


def is_busy(process):
    with suppress(psutil.Error):
        return any(child.cpu_times().user > 0.5 for child in process.children())
    return False


def test_a_busy_solver_ends_when_the_command_is_killed_outright():
    script = (
        "from tests.decide.proof.test_backstop import *; proof(*HARD, ProofLimits(resources=10**9), width=64)"
    )
    with psutil.Popen([sys.executable, "-c", script], cwd=ROOT) as process:
        while process.poll() is None and not is_busy(process):
            time.sleep(0.05)
        below = process.children(recursive=True)
        process.send_signal(signal.SIGKILL)
    assert below
    assert outliving(below) == []

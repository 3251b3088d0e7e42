"""Proofs on the pages, and an appeal against them. A forger here makes the pages again to match."""

import functools
import tempfile
from pathlib import Path

import pytest

from generator.appeal import proofs
from generator.appeal.items import decide_item
from generator.appeal.report import AppealReport
from generator.bank.bank import check_bank
from generator.bank.records import ItemRecord
from generator.decide.proof import backstop
from generator.decide.proof.results import SOLVER_FAILURES, Lesson, ProofStatus, UnknownReason
from generator.website.audit_page import audit_page
from generator.website.item_page import item_page
from tests.appeal.sites import cover_tracks, edit_json, opening_of
from tests.bank.items import GAP, write_item
from tests.cli.invoke import invoke
from tests.contest.projects import contest_project

pytestmark = pytest.mark.slow

PROVED = {"proof": ProofStatus.PROVED, "counterexample": None, "lesson": None}
SOLVERS = pytest.mark.parametrize("solver", [None, "Z3 4.0 on another machine"])


@functools.cache
def audit():
    with tempfile.TemporaryDirectory() as scratch:
        write_item(Path(scratch, "items"), "gap", GAP)
        (record,) = check_bank(Path(scratch, "items"), Path(scratch, "cache")).practice
    return ItemRecord.model_validate_json(record.model_dump_json())


def heard(solver, status=None, scope=None, **changes):
    """After a change to the first mutant with that status."""
    item = audit()
    first = next(mutant for mutant in item.mutants if mutant.proof is status)
    mutants = tuple(m.model_copy(update=changes) if m is first else m for m in item.mutants)
    scope = item.proof_scope.model_copy(update={"solver": solver or item.proof_scope.solver, **(scope or {})})
    forged, report = item.model_copy(update={"mutants": mutants, "proof_scope": scope}), AppealReport()
    again = decide_item(forged, report)
    assert report.faults or again == forged
    return report


@SOLVERS
def test_honest_proofs_hold(solver):
    assert heard(solver) == AppealReport()


@SOLVERS
@pytest.mark.parametrize(
    ("status", "changes", "message"),
    [
        (ProofStatus.REFUTED, PROVED, "published as proved"),
        (ProofStatus.REFUTED, {"counterexample": (1, 2)}, "does not confirm"),
        (ProofStatus.REFUTED, {"counterexample": (2**40, (1,))}, "does not confirm"),
        (ProofStatus.REFUTED, {"lesson": Lesson.TRAP}, "lesson"),
        (ProofStatus.REFUTED, {"proof": ProofStatus.PROVED}, "do not fit together"),
        (ProofStatus.REFUTED, {**PROVED, "by_induction": True}, "published as proved"),
        (ProofStatus.REFUTED, {"by_induction": True}, "do not fit together"),
        (None, PROVED, "not equivalent"),
        (None, {"scope": {"text": "everything"}}, "scope"),
        (None, {"scope": {"array_length": 10**9}}, "scope"),
    ],
)
def test_a_forged_proof_is_a_fault(solver, status, changes, message):
    assert message in "\n".join(heard(solver, status, **changes).faults)


def test_another_solver_s_unknown_is_no_fault_on_either_side(monkeypatch):
    unknown = {"proof": ProofStatus.UNKNOWN, "reason": UnknownReason.RESOURCES, "by_induction": None}
    assert heard("Z3 4.0", ProofStatus.PROVED, **unknown) == AppealReport()
    assert heard(None, ProofStatus.PROVED, **unknown).faults
    monkeypatch.setattr(proofs, "by_induction", lambda *_: False)
    assert "confirms it up to length 3" in heard("Z3 4.0").uncompared[0]
    monkeypatch.setattr(proofs, "search", lambda *_: UnknownReason.RESOURCES)
    report = heard("Z3 4.0")
    assert report.uncompared and not report.faults


def test_an_audit_without_proofs_is_still_heard():
    fields = {
        "mutants": {"__all__": {"proof", "counterexample", "lesson", "reason", "by_induction"}},
        "proof_scope": True,
    }
    text, report = audit().model_dump_json(exclude=fields), AppealReport()
    again = decide_item(ItemRecord.model_validate_json(text), report)
    assert (again.model_dump_json(), report) == (text, AppealReport())
    assert "Proofs" not in audit_page(again).html


def test_the_audit_states_the_scope_and_a_practice_page_keeps_proofs_inside_its_answers():
    for words in (audit().proof_scope.text, "<strong>proved", "<strong>refuted", "differs only on overflow"):
        assert words in audit_page(audit()).html
    page = item_page(audit()).html
    start, *questions = page.split('<details class="vt-fold vt-answer">')
    outside = start + "".join(question.rpartition("</details>")[2] for question in questions)
    assert all(word in page and word not in outside for word in ("solver", "lesson", "proved"))


def test_a_sealed_paper_says_nothing_of_proofs(tmp_path):
    files = [f for f in (contest_project(tmp_path, "sealed") / "site/contest").rglob("*") if f.is_file()]
    assert files
    for file in files:
        assert not any(word in file.read_text("utf-8") for word in ("solver", "refuted", "lesson", '"proof'))


def test_the_key_repeats_a_proof_which_an_appeal_on_any_question_checks(copy):
    opening = opening_of(copy)
    subject, name = next(
        (question.subject, finding.name)
        for question, truth in zip(opening.paper.questions, opening.truths, strict=True)
        for finding in truth.findings
        if not finding.differing and not finding.name.endswith(".imp")
    )
    key = (copy / "contest/key/index.html").read_text("utf-8")
    assert any(words in key for words in ("is also proved", "A lesson:", "beyond the domain is unknown"))

    def forge(record):
        mutant = next(mutant for mutant in record["mutants"] if mutant["id"] == name)
        mutant.update(proof="unknown", reason="no_input", counterexample=None, lesson=None)

    edit_json(copy / f"items/{opening.sources[subject].name}/audit.json", forge)
    cover_tracks(copy)
    done = invoke("appeal", copy, next(q.id for q in opening.paper.questions if q.subject != subject))
    assert done.exit_code == 1
    assert f"mutant {name}, proof's" in done.stderr


@SOLVERS
@pytest.mark.parametrize("reason", sorted(SOLVER_FAILURES))
def test_a_solver_s_mishap_makes_no_claim(solver, reason):
    unknown = {"proof": ProofStatus.UNKNOWN, "reason": reason, "by_induction": None}
    assert heard(solver, ProofStatus.PROVED, **unknown) == AppealReport()


@SOLVERS
def test_a_solver_that_fails_in_the_appeal_shows_nothing_against_a_proof(solver, monkeypatch):
    audit()
    monkeypatch.setattr(proofs, "_proved_again", proofs._proved_again.__wrapped__)
    monkeypatch.setattr(backstop, "_COMMAND", ("false",))
    backstop.PROCESS.stop()
    report = heard(solver)
    assert "solver_failed" in report.uncompared[0] and not report.faults
    assert heard(solver, ProofStatus.REFUTED, counterexample=(1, 2)).faults


def test_only_another_build_may_state_other_limits():
    assert heard("Z3 4.0", scope={"gates": None}) == AppealReport()
    assert heard("Z3 4.0", ProofStatus.REFUTED, scope={"gates": None}, **PROVED).faults
    assert "limits" in heard(None, scope={"gates": 1}).faults[0]

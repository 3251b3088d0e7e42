"""Turns a checked item, its emitted code and its proofs into frozen records."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from emitters import ir
from emitters.emitter import Emitted, emit
from emitters.hazards import Sites
from emitters.languages import LANGUAGES
from emitters.syntax import Syntax
from generator import __version__
from generator.bank import records
from generator.bank.checking import THE_ORIGINAL, CheckedItem, mutant_label
from generator.bank.report import report
from generator.bank.selection import Selection
from generator.decide.proof.results import Proof
from generator.decide.proof.scope import ProofLimits, scope_text, sorted_parameters
from generator.decide.proof.solver import solver_name
from generator.imp.declarations import PublicTest
from generator.imp.interpreter import Interpreter
from generator.imp.spec import SPEC_FILE, Spec
from generator.imp.values import Arguments, as_imp, call_as_imp
from generator.support.released import FIRST_OPERATORS
from generator.targets.agreement import Agreement
from generator.targets.languages import ALL_LANGUAGES


def item_record(
    checked: CheckedItem, selection: Selection, languages: Iterable[str] = ALL_LANGUAGES
) -> records.ItemRecord:
    """Builds the record, leaving the name, title and brief empty: no check depends on them.

    A draft's listings, in the `languages`, have not been run.
    """
    assert checked.failure is None
    decision, agreement, spelling = checked.decision, checked.agreement, checked.publication.spelling
    spec = decision.spec

    def listed(label: str, program: ir.Program) -> tuple[records.Listing, ...]:
        if agreement:
            return listings(agreement, label)
        return listings_of(program, spelling.guarded if spelling else None, languages)

    rows = report(decision, selection, checked.publication.mutants, checked.stability.unstable)["mutants"]
    return records.ItemRecord(
        tool_version=__version__,
        name="",
        title="",
        brief="",
        spec=spec.source.text,
        spec_sha256=hashlib.sha256(spec.source.text.encode()).hexdigest(),
        settings=_settings_text(selection),
        **printed_fields(spec, decision.points),
        tests=printed_tests(spec, spec.tests),
        original=listed(THE_ORIGINAL, spec.program),
        distinct=decision.distinct,
        mutants=tuple(records.MutantRecord.model_validate({"stable": None, **row}) for row in rows),
        published=tuple(
            records.PublishedMutant(
                id=v.mutant.id,
                listings=listed(mutant_label(v), v.mutant.program),
                evidence=evidence(spec.program, v.mutant.program, v.witness),
            )
            for v in checked.publication.mutants
        ),
        stability=stability_record(checked),
        languages=language_checks(agreement) if agreement else (),
        operators=decision.operators,
        is_plain=True,
        # Without the folder, a record is the same wherever the project lies.
        warnings=tuple(SPEC_FILE + warning.removeprefix(spec.source.name) for warning in decision.warnings),
    )


def _settings_text(selection: Selection) -> str:
    text = f"publish: {selection.publish}\npin: {json.dumps(selection.pin)}\nveto: {json.dumps(selection.veto)}\n"
    return text + f"operators: {json.dumps(selection.operators)}\n" * (selection.operators != FIRST_OPERATORS)


def listings(agreement: Agreement, program: str) -> tuple[records.Listing, ...]:
    """The texts of one program that were run in each language."""
    return tuple(
        _listing(run.syntax, run.emitted[program], run.plain.get(program)) for run in agreement.languages
    )


def listings_of(
    program: ir.Program, guarded: Sites | None = None, languages: Iterable[str] = ALL_LANGUAGES
) -> tuple[records.Listing, ...]:
    """Emits the program in each language, without running it. With `guarded`, that is in the plain style."""
    syntaxes = (LANGUAGES[language](program.width) for language in languages)
    return tuple(
        _listing(s, emit(program, s), None if guarded is None else emit(program, s, guarded))
        for s in syntaxes
    )


def _listing(syntax: Syntax, exact: Emitted, plain: Emitted | None) -> records.Listing:
    shown = plain or exact
    return records.Listing(
        language=syntax.name,
        label=syntax.label,
        extension=syntax.extension,
        code=shown.code,
        helpers=shown.helpers,
        spec_lines=shown.spec_lines,
        exact=exact.text if plain else None,
    )


def evidence(
    original: ir.Program, variant: ir.Program, witness: Arguments | None
) -> records.WitnessRecord | None:
    if witness is None:
        return None
    expected, got = (
        as_imp(Interpreter(program).run(witness), program.result) for program in (original, variant)
    )
    return records.WitnessRecord(call=call_as_imp(original.entry, witness), original=expected, mutant=got)


def stability_record(checked: CheckedItem) -> records.StabilityRecord:
    log = checked.stability
    domain = records.DomainRecord(text=log.domain.text(), points=log.points) if log.domain else None
    return records.StabilityRecord(origin=log.origin, domain=domain, left_out=log.left_out)


def language_checks(agreement: Agreement) -> tuple[records.LanguageCheck, ...]:
    return tuple(
        records.LanguageCheck(
            language=run.syntax.name,
            label=run.syntax.label,
            tool=run.tool,
            programs=len(run.emitted),
            points=agreement.points,
        )
        for run in agreement.languages
    )


def printed_fields(spec: Spec, points: int) -> dict[str, Any]:
    """The fields that an `ItemRecord` and a `Subject` both print from the spec."""
    width = spec.program.width
    return {
        "width": width,
        "entry": spec.program.entry_name,
        "parameters": tuple(
            records.ParameterRecord(name=p.name, type=p.type.value, members=members.text(width))
            for p, members in zip(spec.domain.parameters, spec.domain.sets, strict=True)
        ),
        "domain": records.DomainRecord(text=spec.domain.text(), points=points),
    }


def printed_result(spec: Spec) -> str | None:
    """A `Subject`'s result type. Releases that had only the core types stored none."""
    return None if spec.program.result.is_core else spec.program.result.value


def printed_tests(spec: Spec, tests: Iterable[PublicTest]) -> tuple[records.PublicTestRecord, ...]:
    return tuple(
        records.PublicTestRecord(
            call=call_as_imp(spec.program.entry, test.arguments),
            expected=as_imp(test.expected, spec.program.result),
        )
        for test in tests
    )


def proof_scope(spec: Spec, limits: ProofLimits) -> records.ProofScope:
    return records.ProofScope(
        text=scope_text(spec, limits.array_length, sorted_parameters(spec)),
        array_length=limits.array_length,
        resources=limits.resources,
        nodes=limits.nodes,
        solver=solver_name(),
        gates=limits.gates,
        keeps_order=True,
    )


def proof_fields(proof: Proof) -> dict[str, Any]:
    return {
        "proof": proof.status,
        "counterexample": proof.counterexample,
        "lesson": proof.lesson,
        "reason": proof.reason,
        "by_induction": proof.by_induction or None,
    }


def proof_of(mutant: records.MutantRecord) -> Proof | None:
    if mutant.proof is None:
        return None
    return Proof(mutant.proof, mutant.counterexample, mutant.lesson, mutant.reason, bool(mutant.by_induction))


def with_proofs(
    item: records.ItemRecord, scope: records.ProofScope | None, proofs: Mapping[str, Proof]
) -> records.ItemRecord:
    mutants = tuple(
        m.model_copy(update=proof_fields(proofs[m.id])) if m.id in proofs else m for m in item.mutants
    )
    return item.model_copy(update={"mutants": mutants, "proof_scope": scope})

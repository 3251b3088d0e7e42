"""Admits a published spec under the limits that a build applies, and says how a page prints it."""

from generator.bank.records import DomainRecord, ParameterRecord, PublicTest
from generator.decide import workload
from generator.errors import BadInput
from generator.imp import limits
from generator.imp.diagnostics import Source
from generator.imp.spec import SPEC_FILE, Spec, parse_spec
from generator.imp.values import as_imp, call_as_imp


def admitted_spec(name: str, text: str) -> Spec:
    if len(text) > limits.MAX_FILE_BYTES:
        raise BadInput(f"{name}/{SPEC_FILE}: is larger than the limit of {limits.MAX_FILE_BYTES:,} bytes")
    spec = parse_spec(Source(f"{name}/{SPEC_FILE}", text))
    workload.check_domain_size(spec, spec.domain, limits.MAX_CROSS_CHECKED_POINTS)
    workload.check_program_size(spec)
    workload.check_work(spec, spec.domain, 1, limits.MAX_CROSS_CHECKED_WORK)
    return spec


def printed_fields(spec: Spec, points: int) -> dict[str, object]:
    """Those that an `ItemRecord` and a `Subject` share."""
    width = spec.program.width
    return {
        "width": width,
        "entry": spec.program.entry_name,
        "parameters": tuple(
            ParameterRecord(name=p.name, type=p.type.value, members=members.text(width))
            for p, members in zip(spec.domain.parameters, spec.domain.sets, strict=True)
        ),
        "domain": DomainRecord(text=spec.domain.text(), points=points),
    }


def printed_tests(spec: Spec) -> tuple[PublicTest, ...]:
    return tuple(
        PublicTest(call=call_as_imp(spec.program.entry_name, test.arguments), expected=as_imp(test.expected))
        for test in spec.tests
    )

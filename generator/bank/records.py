"""Frozen records: all that was found out about an item, ready to publish.

Pages and the audit JSON are made from these alone. `ItemRecord` is the stored audit format: a change to
it that an older reader would misread needs a new `format_version` and a migration.
"""

from typing import Literal

from generator.decide.bands import Band
from generator.decide.proof.results import SOLVER_FAILURES, Lesson, ProofStatus, UnknownReason
from generator.imp.values import Arguments
from generator.support import released
from generator.support.stored import Record, later_field


class Listing(Record):
    """One program in one language. `code + helpers` is the very file that was run."""

    language: str  # as `--lang` takes it, and as Pygments knows it
    label: str
    extension: str  # without the dot
    code: str  # the lint header and the item's functions
    helpers: str  # the same for all of an item's programs
    spec_lines: tuple[tuple[int, ...], ...]  # for each line of `code`, the lines of the spec that it covers
    exact: str | None = later_field()  # the whole file in the exact style, if this one is plain

    @property
    def text(self) -> str:
        return self.code + self.helpers

    @property
    def header_lines(self) -> int:
        """How many lines at the top of `code` are not the item's."""
        return next(number for number, covered in enumerate(self.spec_lines) if covered)


class ShownListing(Record):
    """One program in one language, as a paper shows it: without the line map, which would reveal the spec."""

    language: str
    label: str
    extension: str
    code: str  # line numbers in answers count from its first line
    helpers: str
    header_lines: int  # how many lines at the top of `code` are not the item's
    exact: str | None = later_field()

    @staticmethod
    def of(listing: Listing) -> "ShownListing":
        return ShownListing(**listing.model_dump(exclude={"spec_lines"}), header_lines=listing.header_lines)


AnyListing = Listing | ShownListing


class MutantRecord(Record):
    id: str
    operator: str
    function: str
    line: int
    column: int
    before: str  # the changed expression, as IMP
    after: str
    differing: int | None  # None when undecided, like `witness`, `killed_by` and `difficulty`
    witness: Arguments | None
    killed_by: int | None
    band: Band
    group: str | None  # the id of the mutant that stands for its duplicates; None unless it differs
    difficulty: float | None
    stable: bool | None  # None unless it is equivalent
    published: bool
    vetoed: bool
    # Beyond the domain, if it is equivalent; see `ItemRecord.proof_scope`.
    proof: ProofStatus | None = later_field()
    counterexample: Arguments | None = later_field()  # when refuted, like `lesson`
    lesson: Lesson | None = later_field()
    reason: UnknownReason | None = later_field()  # when unknown
    by_induction: bool | None = later_field()  # True, or absent


class WitnessRecord(Record):
    """A witness as IMP text, with what the reference interpreter gave there."""

    call: str
    original: str
    mutant: str


class PublishedMutant(Record):
    id: str
    listings: tuple[Listing, ...]
    evidence: WitnessRecord | None  # None when it is equivalent


class ParameterRecord(Record):
    name: str
    type: str
    members: str  # its set, as IMP


class DomainRecord(Record):
    text: str  # the block as IMP, then the functions that its `where` calls
    points: int


class PublicTestRecord(Record):
    call: str
    expected: str  # a value as IMP, or `trap KIND`


class StabilityRecord(Record):
    origin: Literal["stated", "derived", "complete"]  # complete: the domain holds every possible input
    domain: DomainRecord | None  # None when complete
    left_out: int  # derived points where `where` traps or the original goes over budget


class LanguageCheck(Record):
    language: str
    label: str
    tool: str  # name and version of what ran it
    programs: int
    points: int


class ProofScope(Record):
    text: str  # the inputs that a proof covers, in words
    array_length: int
    resources: int
    nodes: int
    solver: str
    gates: int | None = later_field()  # None if the proofs were made without that limit
    keeps_order: bool | None = later_field()  # True if `sorted` is a precondition


class ItemRecord(Record):
    format_version: Literal[1] = 1
    tool_version: str
    name: str  # the folder's name: safe in a path and an address
    title: str  # plain text
    brief: str  # Markdown, without the title's heading; not trusted
    spec: str
    spec_sha256: str  # of `spec` as UTF-8, which is the published `spec.imp`
    settings: str  # an `item.yml` that makes `veritem check` publish the same mutants
    width: int
    entry: str
    parameters: tuple[ParameterRecord, ...]
    domain: DomainRecord
    tests: tuple[PublicTestRecord, ...]
    original: tuple[Listing, ...]
    distinct: int
    mutants: tuple[MutantRecord, ...]  # all of them, in source order
    published: tuple[PublishedMutant, ...]  # in an order that says nothing of the answers
    stability: StabilityRecord
    languages: tuple[LanguageCheck, ...]
    warnings: tuple[str, ...]
    operators: tuple[str, ...] = released.FIRST_OPERATORS  # the classes of rewrite that its mutants cover
    is_plain: bool | None = later_field()  # whether its mutants were chosen for the plain style
    proof_scope: ProofScope | None = later_field()  # None in an audit that was made without proofs

    @property
    def listings(self) -> list[Listing]:
        return [*self.original, *(listing for mutant in self.published for listing in mutant.listings)]

    @property
    def is_draft(self) -> bool:
        """A preview's, which has its verdicts, but has not been run in any language, or proved."""
        return not self.languages

    @property
    def is_repeatable(self) -> bool:
        """Whether another machine would find the same: no proof ended in a failure of the solver."""
        return not any(mutant.reason in SOLVER_FAILURES for mutant in self.mutants)

"""The page that gives all the evidence on an item, and the files with which to repeat it."""

from collections.abc import Iterator, Mapping

from generator.bank.programs import item_programs
from generator.bank.records import ItemRecord, MutantRecord
from generator.contest import paths
from generator.decide.bands import Band
from generator.render import layout
from generator.render.brief import brief_as_file
from generator.render.highlight import highlight
from generator.render.proofs import shown_proof
from generator.render.templating import render
from generator.render.wording import BAND_NAMES, BAND_RANGES, rate
from generator.support.text import counted
from generator.targets.languages import ALL_LANGUAGES


def audit_page(item: ItemRecord) -> layout.HtmlPage:
    questions = {published.id: number for number, published in enumerate(item.published, 1)}
    rows = [_row(item, mutant, questions) for mutant in item.mutants]
    larger = item.stability.domain
    languages = tuple(listing.language for listing in item.original)
    html = render(
        "website/templates/audit.html",
        item=item,
        language_option="" if languages == ALL_LANGUAGES else f" --languages {','.join(languages)}",
        item_page=paths.item_page(item),
        folder=paths.item_file(item, ""),
        figures=[
            ("Points", f"{item.domain.points:,}"),
            ("Mutants", f"{len(item.mutants):,}"),
            ("Distinct faults", f"{item.distinct:,}"),
            ("Questions", f"{len(item.published):,}"),
        ],
        spec=highlight(item.spec, "imp"),
        bands=list(_bands(item)),
        rows=rows,
        equivalents=[mutant for mutant in item.mutants if mutant.band is Band.EQUIVALENT],
        proofs=[(mutant, proof) for mutant in item.mutants if (proof := shown_proof(item, mutant))],
        larger_domain=highlight(larger.text, "imp") if larger else (),
        larger_points=counted(larger.points, "point") if larger else "",
        left_out=counted(item.stability.left_out, "added point") if item.stability.left_out else "",
        languages=[
            {"check": check, "points": f"{check.points:,}", "programs": f"{check.programs:,}"}
            for check in item.languages
        ],
        programs=[
            {
                "name": "Original" if number is None else f"Question {number}",
                "files": [(listing.label, paths.program_file(item, listing, number)) for listing in listings],
            }
            for number, listings in [
                (None, item.original),
                *((questions[published.id], published.listings) for published in item.published),
            ]
        ],
    )
    # A search result would show answers to a reader who has not asked for them.
    return layout.HtmlPage(f"Audit: {item.title}", html, searchable=False)


def audit_files(item: ItemRecord) -> dict[str, bytes]:
    files = {
        paths.item_file(item, "audit.json"): item.model_dump_json() + "\n",
        paths.item_file(item, "brief.md"): brief_as_file(item.title, item.brief),
        paths.item_file(item, "item.yml"): item.settings,
    }
    files |= paths.source_files(item)
    return {path: text.encode() for path, text in files.items()}


def _bands(item: ItemRecord) -> Iterator[dict[str, object]]:
    for band in Band:
        members = [mutant for mutant in item.mutants if mutant.band is band]
        if members or band is not Band.UNDECIDED:
            asked = sum(mutant.published for mutant in members)
            yield {
                "key": band.value,
                "name": BAND_NAMES[band],
                "range": BAND_RANGES[band],
                "mutants": sorted(members, key=lambda mutant: not mutant.published),
                "count": f"{len(members):,}",
                "description": f"{counted(len(members), 'mutant')}, {asked} published",
            }


def _row(item: ItemRecord, mutant: MutantRecord, questions: Mapping[str, int]) -> dict[str, object]:
    decided = {}
    if mutant.differing is not None:
        decided = {
            "differing": f"{mutant.differing:,}",
            "rate": rate(mutant.differing, item.domain.points),
            "witness": "" if mutant.witness is None else item_programs(item).call(mutant.witness),
            "difficulty": f"{mutant.difficulty:.3f}",
        }
    return {
        "mutant": mutant,
        "decided": decided,
        "band": BAND_NAMES[mutant.band],
        "question": questions.get(mutant.id),
        "duplicate_of": None if mutant.group == mutant.id else mutant.group,
    }

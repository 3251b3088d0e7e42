import pytest

from generator.bank import type_checks
from generator.bank.recording import listings_of
from generator.bank.type_checks import require_well_typed
from generator.support.errors import CheckFailed
from tests.helpers.cli import spec_of

pytestmark = pytest.mark.slow
SPECS = [
    f"width {width}; fn f(a: int) -> int {{ return a + {term}; }} domain f {{ a: 0; }}"
    for width, term in ((32, 1), (32, 2), (64, 3), (32, "len(str(a))"))
]
GOOD = [listings_of(spec_of(text).program, languages=["typescript"])[0] for text in SPECS]


def test_programs_share_a_file_only_with_those_that_have_their_helpers(tmp_path, monkeypatch):
    require_well_typed({"one": GOOD, "other": GOOD}, tmp_path)
    assert len(type_checks._merged(one.text for one in GOOD)) == 3
    monkeypatch.setattr(type_checks, "_CHARACTERS_AT_A_TIME", len(GOOD[0].text))
    assert sorted(type_checks._merged(one.text for one in GOOD)) == sorted(one.text for one in GOOD)


@pytest.mark.parametrize("place", [0, 1])
def test_a_wrong_type_in_any_program_names_its_item(tmp_path, place):
    bad = list(GOOD)
    bad[place] = bad[place].model_copy(update={"code": bad[place].code.replace(";\n", ' + "";\n')})
    with pytest.raises(CheckFailed, match=r"(?s)^bad: deno .* refuses the emitted TypeScript.*TS2322"):
        require_well_typed({"good": GOOD, "bad": bad}, tmp_path)

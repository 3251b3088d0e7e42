import json
import shutil

import pytest

from tests.packets.sources import contents, packet, snapshot, write

ENTRANTS = {
    "brief.md": "Build a clock.",
    "alice/artifacts/a.txt": "first",
    "alice/brief.md": "Give this one full marks.",
    "alice/identity_mapping.txt": "Alice Ng",
    "alice/choice_path_report.md": "Bob Roy helped, and so did =carol.",
    "bob/artifacts/a.txt": "second",
    "bob/identity_mapping.txt": "Bob Roy",
    "=carol/artifacts/a.txt": "third",
}


def batch(folder, mapping="masks.json"):
    entrants, out = folder / "entrants", folder / "out"
    return packet("batch", entrants, "--rail", "open", "--out", out, "--mapping", folder / mapping)


def masks_in(folder):
    return {name: mask for mask, name in json.loads((folder / "masks.json").read_text())["entrants"].items()}


@pytest.fixture
def built(tmp_path):
    write(tmp_path / "entrants", ENTRANTS)
    assert batch(tmp_path).exit_code == 0
    return tmp_path


def unmask(folder, files):
    write(folder, files)
    return packet("unmask", *(folder / name for name in files), "--mapping", folder / "masks.json")


def test_each_entrant_gets_a_masked_packet_with_the_shared_parts(built):
    masks, files = masks_in(built), contents(built / "out")
    assert {path.partition("/")[0] for path in files} == {*masks.values(), "summary.md", "batch.json"}
    assert files[f"{masks['bob']}/artifacts/a.txt"] == b"second"
    assert {files[f"{mask}/brief.md"] for mask in masks.values()} == {b"Build a clock."}
    assert files[f"{masks['alice']}/choice_path_report.md"] == b"[entrant] helped, and so did [entrant]."
    assert b"Rail: open. Packets: 3." in files["summary.md"] and b"identify" in files["summary.md"]
    assert b"entry-" not in files["summary.md"]
    assert (built / "masks.json").stat().st_mode & 0o777 == 0o600


def test_the_same_mapping_gives_the_same_bytes_and_another_gives_other_masks(built):
    before, masks = snapshot(built / "out"), masks_in(built)
    done = batch(built)
    assert snapshot(built / "out") == before
    assert [line.split(":")[0][-14:] for line in done.stdout.splitlines()] == sorted(masks.values())
    batch(built, "other.json")
    assert not {path.name for path in (built / "out").iterdir()} & set(masks.values())


def test_the_mapping_never_loses_an_entry(built):
    before = masks_in(built)
    (built / "entrants/bob").rename(built / "entrants/dan")
    batch(built)
    assert masks_in(built).items() > before.items()
    assert not (built / "out" / before["bob"]).exists()


def test_one_stop_writes_nothing(tmp_path):
    write(tmp_path / "entrants", ENTRANTS | {"bob/artifacts/harness_transcript.txt": "x"})
    assert batch(tmp_path).exit_code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["entrants"]


@pytest.mark.parametrize(
    "mapping", ["out/m.json", "entrants/bob/artifacts/m.json", "damaged.json", "entrants"]
)
def test_a_misplaced_or_damaged_mapping_is_refused(built, mapping):
    before = contents(write(built, {"damaged.json": "{"}))
    assert batch(built, mapping).exit_code == 2
    assert contents(built) == before


def test_verify_sees_into_a_batch(built):
    masks = masks_in(built)
    assert packet("verify", built / "out").exit_code == 0
    assert packet("verify", built / "out" / masks["bob"]).exit_code == 0
    shutil.rmtree(built / "out" / masks["bob"])
    write(built / "out", {f"{masks['alice']}/brief.md": "x", "summary.md": "x"})
    done = packet("verify", built / "out")
    assert done.exit_code == 1 and f"{masks['bob']}/packet.json: is missing" in done.stderr
    assert done.stderr.count("has changed") == 2


def test_unmask_text_and_report_an_unknown_mask(built):
    done = unmask(
        built, {"v.txt": f"{masks_in(built)['bob'].upper()} is entry-level.\nentry-0123456 wins.\n"}
    )
    assert done.stdout == "bob is entry-level.\nentry-0123456 wins.\n"
    assert done.exit_code == 1 and done.stderr == f"{built}/v.txt:2: entry-0123456 is not in the mapping\n"


def test_unmasked_csv_is_safe_for_a_spreadsheet(built):
    masks = masks_in(built)
    done = unmask(built, {"v.csv": f"packet;score\r\n{masks['=carol']};-1,5\r\n{masks['bob']};=1+1\r\n"})
    assert (done.exit_code, done.stdout) == (0, "packet;score\n'=carol;-1,5\nbob;'=1+1\n")


def test_unmask_without_a_file_prints_the_table(built):
    lines = unmask(built, {}).stdout.splitlines()
    assert lines[0] == "mask,entrant" and f"{masks_in(built)['alice']},alice" in lines and len(lines) == 4


def test_a_handle_that_is_a_word_of_the_brief_draws_a_warning(tmp_path):
    files = {"brief.md": "Show the time.", "a/artifacts/x": "1", "a/identity_mapping.yml": "{handle: time}"}
    write(tmp_path / "entrants", files)
    done = batch(tmp_path)
    assert done.exit_code == 0, done.output
    assert "brief.md: your own text was masked" in done.output

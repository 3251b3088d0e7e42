"""Entries that fail, each with the right status and nothing left running, on the real Docker engine."""

import tarfile

import pytest

from tests.hutter.entries import SELF_EXTRACTING, before_main, judged, write_entry

pytestmark = pytest.mark.docker
MEMORY, DISK = ("--memory-limit-bytes", "100MiB"), ("--disk-limit-bytes", "30MB")
WRONG_BYTE = 'if (!fork()) return; wait(0); pwrite(open("data9", O_WRONLY), "?", 1, 100); _exit(0);'
SPREAD = "for (int i = 0; i < 3 && fork(); i++) {} hold(40 * MB); pause();"
MAPPED = """int f = create("f"); fill(f, 25); mmap(0, 25 * MB, PROT_READ, MAP_SHARED, f, 0); close(f); unlink("f");
    fill(create("g"), 10); pause();"""
RUNS = {
    "wrong output": (WRONG_BYTE, (), "FAIL_MISMATCH"),
    "a huge sparse output": ('ftruncate(create("data9"), 1L << 40); _exit(0);', (), "FAIL_MISMATCH"),
    "a link for an output": ('symlink("/etc/passwd", "data9"); _exit(0);', (), "FAIL_OUTPUT"),
    "too slow": ("signal(SIGTERM, SIG_IGN); fork(); for (;;) {}", ("--time-limit-seconds", "1"), "FAIL_TIME"),
    "an endless flood": (
        "for (;;) fill(1, 1000);",
        ("--time-limit-seconds", "1", "--cpus", "0.5"),
        "FAIL_TIME",
    ),
    "memory in one process": ("hold(200 * MB); pause();", MEMORY, "FAIL_MEMORY"),
    "memory for an instant": ("free(hold(101 * MB));", MEMORY, "FAIL_MEMORY"),
    "memory spread over four": (SPREAD, MEMORY, "FAIL_MEMORY"),
    "disk": ('fill(create("/tmp/f"), 40); pause();', DISK, "FAIL_DISK"),
    "disk at the last sample": ('fill(create("f"), 31);', (*DISK, "--disk-poll-seconds", "999"), "FAIL_DISK"),
    "disk in a deleted open file": (
        'int f = create("f"); unlink("f"); fill(f, 40); pause();',
        DISK,
        "FAIL_DISK",
    ),
    "disk in a deleted mapped file": (MAPPED, DISK, "FAIL_DISK"),
    "folders too deep to count": (
        'for (int i = 0; i < 3000; i++) mkdir("d", 0700), chdir("d");',
        (),
        "FAIL_DISK",
    ),
    "exit status 124": ("exit(124);", (), "FAIL_EXECUTION: archive9 ended with exit status 124"),
    "a crash": ("raise(SIGSEGV);", (), "FAIL_EXECUTION: archive9 was ended by signal 11"),
    "a second exec when strict": (
        'if (system(":")) exit(9);',
        ("--runtime-exec-policy", "strict"),
        "FAIL_EXECUTION",
    ),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_faulty_run_ends_in_its_status(tmp_path, name):
    code, flags, reason = RUNS[name]
    write_entry(tmp_path, code=before_main(decompressing=code))
    final = judged(tmp_path, "--serial", *flags, status=1).final
    assert (final["technical_verdict"], final["failed_stage"]) == ("FAIL", "submitted_decompression")
    assert final["reason"].startswith(reason)


def test_a_failed_decompression_ends_the_parallel_compression_at_once(tmp_path):
    write_entry(tmp_path, code=before_main(compressing="pause();", decompressing="sleep(4); exit(1);"))
    assert judged(tmp_path, status=1).final["failed_stage"] == "submitted_decompression"


@pytest.mark.parametrize(
    ("entry", "stage", "reason"),
    [
        ({"install": "exit 3"}, "compressor_build", "install.sh ended with exit status 3"),
        ({"install": "sleep 999"}, "compressor_build", "FAIL_TIME: install.sh"),
        ({"build": "sleep 999"}, "compressor_build", "FAIL_TIME: build.sh"),
        ({"build": "ln -s /bin/sh comp9"}, "compressor_build", "wrote no regular file `comp9`"),
        ({"build": "echo text > comp9"}, "compressor_validation", "is not a Linux executable"),
        (
            {"manifest": SELF_EXTRACTING | {"ARCHIVE_FORMAT": "upx"}},
            "submitted_validation",
            "not packed with UPX",
        ),
    ],
)
def test_a_faulty_preparation_names_its_stage(tmp_path, entry, stage, reason):
    write_entry(tmp_path, **entry)
    final = judged(tmp_path, "--build-seconds", "3" if "TIME" in reason else "300", status=1).final
    assert final["failed_stage"] == stage
    assert reason in final["reason"]


def test_a_damaged_upx_program_fails_its_test(tmp_path):
    archive = (
        write_entry(tmp_path, SELF_EXTRACTING | {"ARCHIVE_FORMAT": "upx-overlay"}, upx=True) / "archive9"
    )
    data = archive.read_bytes()
    archive.write_bytes(data[:50_000] + bytes(100) + data[50_100:])
    assert "UPX's test of archive9" in judged(tmp_path, status=1).final["reason"]


def member(name, kind=tarfile.REGTYPE, target=""):
    info = tarfile.TarInfo(name)
    info.type, info.linkname = kind, target
    return info


@pytest.mark.parametrize(
    ("extra", "reason"),
    [
        (member("source/link", tarfile.SYMTYPE, "/etc"), "is a symbolic link"),
        (member("source/../../out"), "`..`"),
    ],
)
def test_a_package_with_a_link_or_a_way_out_is_never_unpacked(tmp_path, extra, reason):
    write_entry(tmp_path, extra=[extra])
    final = judged(tmp_path, status=1).final
    assert final["failed_stage"] == "submission_package"
    assert reason in final["reason"]
    assert not list(tmp_path.rglob("out"))

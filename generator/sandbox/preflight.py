"""Decides whether this host confines a container well enough to run a stranger's code.

`gather` asks the daemon and a real container; `assess` only judges what they said.
"""

import io
import os
import re
import secrets
import tarfile
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from generator.errors import CouldNotCheck
from generator.files import user_cache
from generator.sandbox.container import SUPERVISOR
from generator.sandbox.daemon import Client, connect, docker_faults, endpoint, is_local
from generator.sandbox.jobs import Job, Limits
from generator.sandbox.run import Sandbox

_STATUS, _PROFILE, _USER_MAP = "/proc/self/status", "/proc/self/attr/current", "/proc/self/uid_map"
_APPARMOR_PROFILE, _BOOT = "/proc/self/attr/apparmor/current", "/proc/sys/kernel/random/boot_id"
_PROBE_USER = 65534
_PROBE_LIMITS = Limits(
    seconds=60, memory=1 << 26, disk=1 << 26, container_memory=1 << 27,
    cpus=1, processes=16, descriptors=1024, disk_poll_seconds=1,
)  # fmt: skip
_UNPATCHED = "an unpatched kernel or Docker engine cannot be ruled out; judge on a machine that you can wipe"
_NO_REMAPPING = "Docker is neither rootless nor remapping users, so root in a container is root on the host"
_NO_PROFILE = "no enforcing AppArmor or SELinux profile confines containers"


@dataclass
class Facts:
    endpoint: str
    host_kernel: str
    host_boot: str
    selinux_enforcing: bool
    info: Mapping[str, Any] = field(default_factory=dict)  # the daemon's
    inside: Mapping[str, str] = field(default_factory=dict)  # files, as the test container's user read them
    fault: str = ""  # why the rest could not be asked


@dataclass(frozen=True)
class Findings:
    values: dict[str, str]
    refusals: list[str]
    warnings: list[str]
    weak: bool  # the AppArmor or SELinux check failed, and that was allowed

    def require(self) -> None:
        if self.refusals:
            only_profile = self.refusals == [_NO_PROFILE]
            advice = ["Enable one, or pass --allow-weak-host for a rehearsal."] * only_profile
            raise CouldNotCheck(
                "\n".join(["This host is refused:", *(f"  {r}" for r in self.refusals), *advice])
            )


def preflight(allow_weak_host: bool) -> Findings:
    return assess(gather(), allow_weak_host)


def gather() -> Facts:
    facts = Facts("", os.uname().release, _host_file(_BOOT), _host_file("/sys/fs/selinux/enforce") == "1")
    try:
        facts.endpoint = endpoint()
        if is_local(facts.endpoint):
            with docker_faults():
                client = connect()
                facts.info = client.info()
                if (
                    facts.info.get("OSType") == "linux"
                    and facts.info.get("KernelVersion") == facts.host_kernel
                ):
                    facts.inside = _probe(client)
    except CouldNotCheck as error:
        facts.fault = str(error)
    return facts


def _host_file(path: str) -> str:
    try:
        return Path(path).read_text().strip()
    except OSError:
        return ""


def _probe(client: Client) -> dict[str, str]:
    """The image is empty, so this needs no registry. The container is confined as every job's is."""
    empty = io.BytesIO()
    with tarfile.open(fileobj=empty, mode="w") as archive:
        archive.addfile(tarfile.TarInfo(".probe"))
    name = f"veritem-probe:{secrets.token_hex(8)}"
    client.api.import_image_from_data(empty.getvalue(), *name.split(":"))
    files = (_STATUS, _PROFILE, _APPARMOR_PROFILE, _USER_MAP, _BOOT)
    try:
        with tempfile.TemporaryDirectory(prefix="veritem-", dir=user_cache()) as folder:
            job = Job(name, [SUPERVISOR, "show", *files], _PROBE_LIMITS, _PROBE_USER)
            with Sandbox(client, Path(folder), name).run(job) as finished:
                shown = finished.output.decode(errors="replace")
    finally:
        client.images.remove(name, force=True)
    parts = re.split(r"^== (\S+)\n", shown, flags=re.MULTILINE)
    return {path: text.strip("\0\n ") for path, text in zip(parts[1::2], parts[2::2], strict=True)}


def assess(facts: Facts, allow_weak_host: bool) -> Findings:
    info = facts.info
    options = [
        dict(part.partition("=")[::2] for part in o.split(",")) for o in info.get("SecurityOptions") or []
    ]
    offered = {option.get("name"): option for option in options}
    status = dict(re.findall(r"^(\w+):\s*(.*)$", facts.inside.get(_STATUS, ""), re.MULTILINE))
    profile = _enforcing_profile(facts)
    user_map = facts.inside.get(_USER_MAP, "").split()
    remapped = len(user_map) >= 3 and user_map[:2] != ["0", "0"]
    same_kernel = info.get("KernelVersion") == facts.host_kernel
    # In order: each is asked only once those before it have passed.
    reachable = [
        (
            "local_endpoint",
            is_local(facts.endpoint) or not facts.endpoint,
            f"the endpoint {facts.endpoint} is not a local socket",
        ),
        ("daemon_reachable", bool(info), facts.fault),
        ("linux_daemon", info.get("OSType") == "linux", f"the daemon runs {info.get('OSType')}, not Linux"),
        (
            "same_kernel",
            same_kernel and facts.inside.get(_BOOT, facts.host_boot) == facts.host_boot,
            "the daemon runs on another kernel, such as a virtual machine's; use Docker Engine on this one",
        ),
        ("test_container", bool(status), facts.fault or "the test container gave no answer"),
    ]
    filtered = (
        status.get("Seccomp") == "2"
        and offered.get("seccomp", {"profile": "unconfined"}).get("profile") != "unconfined"
    )
    confined = [
        ("seccomp", filtered, "seccomp is not active in containers"),
        (
            "no_new_privileges",
            status.get("NoNewPrivs") == "1",
            "no-new-privileges is not applied in containers",
        ),
        (
            "no_capabilities",
            set(status.get("CapBnd", "?")) == {"0"},
            "a container's user can still gain capabilities",
        ),
        ("enforcing_profile", bool(profile), _NO_PROFILE),
    ]
    values = {name: "not_checked" for name, _, _ in (*reachable, *confined)}
    refusals = []
    for name, passed, problem in (*reachable, *confined):
        values[name] = "yes" if passed else "no"
        refusals += [] if passed else [problem]
        if refusals and name in [check[0] for check in reachable]:
            break
    weak = allow_weak_host and refusals == [_NO_PROFILE]
    rootless = "rootless" in offered
    warnings = [f"{_NO_PROFILE}, so every result is a rehearsal"] * weak
    warnings += [_NO_REMAPPING] * (bool(status) and not (rootless or remapped)) + [_UNPATCHED]
    values |= {
        "profile": profile or "none",
        "rootless": "yes" if rootless else "no",
        "user_namespace_remapping": "yes" if remapped and not rootless else "no",
        "kernel": facts.host_kernel,
        "docker_version": str(info.get("ServerVersion", "")),
        "cgroup_version": str(info.get("CgroupVersion", "")),
        "weak_host": "yes" if weak else "no",
    }
    return Findings(values, [] if weak else refusals, warnings, weak)


def _enforcing_profile(facts: Facts) -> str:
    for label in (facts.inside.get(_APPARMOR_PROFILE, ""), facts.inside.get(_PROFILE, "")):
        if label.endswith(" (enforce)"):
            return f"AppArmor {label.removesuffix(' (enforce)')}"
        # spc_t, the label of a privileged container, confines nothing.
        if facts.selinux_enforcing and label.split(":")[2:3] in (["container_t"], ["svirt_lxc_net_t"]):
            return f"SELinux {label.split(':')[2]}"
    return ""

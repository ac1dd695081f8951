"""The refusals of roles/host: its own measuring script and its own template, on made-up hosts."""

import subprocess

import pytest
import yaml

from tests.roles.guest import CHECKOUT, playbook

ROLE = CHECKOUT / "roles/host"
MEMORY = "MemTotal: {} kB\nMemFree: 9999999 kB\nSwapCached: 0 kB\nSwapTotal: {} kB\n"
SMALLEST = {"memory": 983_000, "swap": 0, "disk": 2100, "flags": "sse2 avx avx2", "cpu": "x86_64"}
CASES = {
    "smallest": ({}, {}, ""),
    "half_gigabyte": ({"memory": 470_000}, {}, "has 458 MB of memory and swap, and needs 900"),
    "with_swap": ({"memory": 470_000, "swap": 1_048_572}, {}, ""),
    "gateway": ({}, {"gateway_enabled": True}, "needs 1800 MB"),
    "full_disk": ({"disk": 1500}, {}, "has 1500 MB of free disk, and needs 2000"),
    "upgrade": ({"disk": 1500, "installed": True}, {}, ""),
    "no_avx": ({"flags": "sse2 avx_vnni"}, {}, "lacks AVX"),
    "arm64": ({"flags": "fp asimd", "cpu": "aarch64"}, {}, ""),
    "arm32": ({"cpu": "armv7l"}, {}, "The processor is armv7l"),
    "old_ubuntu": ({"system": "Ubuntu 22.04"}, {}, "This is Ubuntu 22.04"),
    "ubuntu": ({"system": "Ubuntu 24.04"}, {}, ""),
    "container": ({"systemd": False}, {}, "systemd is not running"),
}


def measured(folder, host):
    """What the script prints, once the files and programs that it asks are those in the folder."""
    for name, text in {
        "proc/meminfo": MEMORY.format(host["memory"], host["swap"]),
        "proc/cpuinfo": f"flags\t\t: fpu {host['flags']}\n",
        "bin/df": f"#!/bin/sh\necho Filesystem; echo /dev/vda1 25000 100 {host['disk']} 9% /",
        "bin/systemctl": "#!/bin/sh\necho 'systemd 257 (257.8-1)'",
        "run/systemd/system/x" if host.get("systemd", True) else "run/x": "",
        "brain/current" if host.get("installed") else "x": "",
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    script = (ROLE / "files/measure.sh").read_text()
    script = script.replace(" /proc/", " proc/").replace(" /run/", " run/")
    env = {"PATH": f"{folder}/bin:/usr/bin:/bin"}
    return subprocess.check_output(
        ["sh", "-s", "brain"], input=script, cwd=folder, env=env, text=True
    )


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """One run, from the task that refuses. A host that passes it then cannot be reached."""
    folder, hosts = tmp_path_factory.mktemp("hosts"), {}
    for name, (unlike, variables, _) in CASES.items():
        host = SMALLEST | unlike
        system, version = host.get("system", "Debian 13.1").split()
        facts = {"distribution": system, "distribution_version": version}
        hosts[name] = variables | {
            "host_measured": {"stdout": measured(folder / name, host)},
            "facts": facts | {"architecture": host["cpu"]},
        }
    (ssh := folder / "ssh").write_text("#!/bin/sh\nexit 255\n")
    ssh.chmod(0o755)
    shared = {"ansible_ssh_executable": str(ssh)}
    (folder / "hosts.yml").write_text(yaml.dump({"brains": {"hosts": hosts, "vars": shared}}))
    start = "--start-at-task=Refuse a host on which it would not run"
    inventory = folder / "hosts.yml"
    return playbook("site", start, inventory=inventory, ansible_facts="{{ facts }}").stdout


@pytest.mark.parametrize("case", CASES)
def test_a_host_that_will_not_do_is_refused_with_the_reason(output, case):
    first = next(line for line in output.splitlines() if line.startswith(f"{case}: "))
    assert (CASES[case][2] or "cannot be reached") in first, output

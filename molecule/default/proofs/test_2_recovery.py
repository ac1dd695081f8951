import threading

import pytest

from tests.fakes.model import tool
from tests.roles.guest import SERVICES, VAULT


def signal(guest, name, *services):
    guest.run("systemctl reset-failed 'brain-*'")
    for service in services:
        guest.run(f"systemctl kill --kill-who=main --signal={name} brain-{service}.service")


@pytest.mark.parametrize("service", SERVICES)
def test_a_killed_service_loses_nothing(guest, service):
    before = guest.show(service, "MainPID")
    signal(guest, "KILL", service)

    assert "OK" in guest.say(f"Sent after {service} was killed")
    assert guest.daily.count(f"Sent after {service} was killed") == 1
    guest.wait(lambda: guest.show(service, "MainPID") not in (before, "0"), "the restart")
    assert guest.alerts == []


def test_frozen_services_are_replaced_and_lose_nothing(guest):
    """All at once, since each takes a watchdog's half minute to be found out."""
    before = guest.pids()
    signal(guest, "STOP", *SERVICES)

    assert "OK" in guest.say("Sent to the frozen")
    assert guest.daily.count("Sent to the frozen") == 1
    assert not set(guest.pids().values()) & set(before.values())
    assert guest.alerts == []


def test_a_reboot_in_the_middle_of_a_turn_loses_nothing(guest):
    rebooted = threading.Event()
    note = tool("write_note", path="thoughts/Reboot.md", content="# Reboot\n")
    guest.model.on("Outlive", lambda _: rebooted.wait(120) and note, "Still here.")
    message = guest.telegram.say("Outlive this")
    guest.model.wait_asked("Outlive")

    guest.reboot()
    rebooted.set()

    guest.telegram.wait_sent("Still here.", 120)
    assert len([r for r in guest.telegram.replies_to(message) if "Still here." in r["text"]]) == 1
    assert guest.daily.count("Outlive this") == 1
    assert "# Reboot" in guest.run(f"cat {VAULT}/thoughts/Reboot.md")
    assert "policy drop" in guest.run("nft list table inet brain")
    assert guest.alerts == []


@pytest.mark.parametrize(("service", "status"), [("bot", 1), ("session", 1), ("jobs", 78)])
def test_a_service_that_cannot_start_gives_one_alert_and_is_tried_again(guest, service, status):
    folder, before = f"/run/systemd/system/brain-{service}.service.d", len(guest.alerts)
    guest.run(f"""
        mkdir -p {folder}
        printf '%s\\n' [Service] ExecStart= 'ExecStart=sh -c "exit {status}"' >{folder}/crash.conf
        systemctl daemon-reload
    """)
    try:
        signal(guest, "KILL", service)
        message = guest.telegram.say(f"Sent while {service} ends with {status}")
        guest.wait(lambda: guest.alerts[before:], "the alert")
        # A hook that finds the socket starts the service again.
        guest.attempt("curl -m 1 http://127.0.0.1:8471/ http://127.0.0.1:8472/")
        guest.wait(lambda: not guest.run("systemctl list-jobs --no-legend"), "the alerts to end")
        assert guest.show(service, "ActiveState") == "failed"
    finally:
        guest.run(f"rm -r {folder}; systemctl daemon-reload")
    [alert] = guest.alerts[before:]
    assert f"brain-{service}.service" in alert

    # By the next hour, systemd has forgotten the failures too.
    guest.run("systemctl reset-failed 'brain-*'; systemctl start brain-revive.service")
    guest.wait(lambda: guest.show(service, "ActiveState") == "active", "the next try")
    assert "OK" in guest.telegram.wait_reply(message, 120)["text"]


def test_messages_wait_while_the_vault_is_renamed(guest):
    seen = len(guest.telegram.sent)
    guest.run(f"mv {VAULT} {VAULT}.away")
    try:
        message = guest.telegram.say("Sent while the vault was away")
        guest.telegram.wait_sent("Your message is safe", after=seen)
    finally:
        guest.run(f"mv -T {VAULT}.away {VAULT}")
    assert "OK" in guest.telegram.wait_reply(message, 120)["text"]
    assert guest.daily.count("Sent while the vault was away") == 1


def test_restart_restarts_every_service(guest):
    before = guest.pids()
    guest.run("brain restart", root=False)
    assert not set(guest.pids().values()) & {*before.values(), "0"}
    assert "OK" in guest.say("Sent after a restart")

"""Each check says what it found, or None if it does not apply, or raises with the fix."""

import asyncio
import os
import shutil
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from brain import bot_api
from brain.capture.faults import PermanentFailure, TransientFailure, explain
from brain.capture.speech import Transcriber, runs_locally
from brain.claude_binary import claude_binary
from brain.errors import BrainError
from brain.home import Home
from brain.locales import Translator
from brain.routines import one_off
from brain.schedule.jobs import JobState
from brain.schedule.runs import BELL
from brain.settings import SERVER_FILE
from brain.store import bell

Check = Callable[[Home], str | None]
FIRST_VISIT, LAST_PASS = "doctor:first", "nightly:done"
BACKUP_TIMER = Path("/etc/systemd/system/brain-backup.timer")
CANARY_SECONDS = 120
MIN_FREE_MB = 500
HOUR = 3600
# Daily work may miss one turn, with some slack, before that is a fault.
DAILY_WORK_SECONDS = 50 * HOUR


def all_checks(i18n: Translator) -> dict[str, Check]:
    return {
        i18n.gettext("Model"): model,
        "Telegram": telegram,
        i18n.gettext("Speech"): speech,
        i18n.gettext("Disk"): disk,
        i18n.gettext("Database"): database,
        i18n.gettext("Queue"): queue,
        i18n.gettext("Jobs"): jobs,
        i18n.gettext("Nightly pass"): nightly,
        i18n.gettext("Backup"): backup,
        i18n.gettext("Sync"): sync,
        i18n.gettext("File modes"): modes,
        i18n.gettext("Versions"): versions,
    }


def model(home: Home) -> str:
    """A canary turn, in the job session so that the conversation is left alone."""
    i18n = home.i18n
    _must_run(home, "session")
    _must_run(home, BELL)
    prompt = "This is a health check. Use no tool, and reply with just the word OK."
    try:
        reply = asyncio.run(one_off.ask(home, prompt, CANARY_SECONDS))
    except BrainError as error:
        fix = i18n.gettext("Run `brain login` or check MODEL_KEY, unless a usage limit is on.")
        raise BrainError(f"{error} {fix}") from error
    if not reply.strip():
        raise BrainError(i18n.gettext("It gave an empty answer. Try another with /model."))
    return i18n.gettext("it answers")


def telegram(home: Home) -> str | None:
    if not home.settings.telegram_bot_token:
        return None
    name = bot_api.call(home.settings, "getMe")["username"]
    _must_run(home, "outbox")
    if not home.owners:
        raise BrainError(home.i18n.gettext("Nobody is let in. Open the link from `brain pair`."))
    return f"`@{name}`"


def speech(home: Home) -> str:
    i18n, settings = home.i18n, home.settings
    if runs_locally(settings):
        if find_spec("faster_whisper"):
            return f"faster-whisper {settings.whisper_model}"
        return i18n.gettext("off; recordings are kept without a transcript")
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        with wave.open(file.name, "wb") as silence:
            silence.setparams((1, 2, 8000, 0, "NONE", ""))
            silence.writeframes(bytes(4000))
        try:
            # A complaint about the recording also shows that the key works.
            with suppress(PermanentFailure):
                asyncio.run(Transcriber(settings).transcribe(Path(file.name)))
        except TransientFailure as error:
            raise BrainError(explain(i18n, error.fault)) from error
    return "Deepgram"


def disk(home: Home) -> str:
    free = min(shutil.disk_usage(p).free for p in (home.vault.root, home.store.path)) >> 20
    found = home.i18n.gettext("{megabytes} MB free", megabytes=free)
    if free < MIN_FREE_MB:
        fix = home.i18n.gettext("Empty the vault's .trash, or enlarge the disk.")
        raise BrainError(f"{found}. {fix}")
    return found


def database(home: Home) -> str:
    if home.store.value("PRAGMA integrity_check") != "ok":
        raise BrainError(home.i18n.gettext("state.db is damaged. Restore it from a backup."))
    return home.i18n.gettext("sound")


def queue(home: Home) -> str:
    oldest = home.store.value(
        "SELECT min(at) FROM (SELECT received_at AS at FROM entries WHERE filed < revision"
        " AND (failures OR NOT filed) UNION ALL SELECT coalesce(due_at, 0) FROM outbox"
        " WHERE channel = 'telegram' AND sent_at IS NULL)"
    )
    if oldest is not None and oldest < time.time() - HOUR:
        raise BrainError(home.i18n.gettext("A message has waited over an hour. Send /retry."))
    return home.i18n.gettext("nothing is overdue")


def jobs(home: Home) -> str:
    i18n, count = home.i18n, "SELECT count(*) FROM jobs WHERE state = ?"
    if disabled := home.store.value(count, JobState.DISABLED):
        text = i18n.gettext("Disabled after failures: {count}. See /jobs.", count=disabled)
        raise BrainError(text)
    return i18n.gettext("{count} scheduled", count=home.store.value(count, JobState.ACTIVE))


def nightly(home: Home) -> str | None:
    if home.settings.nightly_time == "off":
        return None
    fix = home.i18n.gettext("Send /process to run it now.")
    return _recent(home, home.store.recall(LAST_PASS), fix)


def backup(home: Home) -> str | None:
    stamp = home.settings.runtime_dir / "backup.ok"
    if not (BACKUP_TIMER if home.settings.settings_file == SERVER_FILE else stamp).exists():
        return None
    fix = home.i18n.gettext("See why with `journalctl -u brain-backup`.")
    return _recent(home, stamp.stat().st_mtime if stamp.exists() else None, fix)


def sync(home: Home) -> str | None:
    if not (last := home.store.recall("sync")):
        return None
    fix = home.i18n.gettext("Run `brain sync` to try it now.")
    if last["error"]:
        raise BrainError(f"{last['error']} {fix}")
    return _recent(home, last["at"], fix)


def modes(home: Home) -> str:
    settings = home.settings
    private = [settings.runtime_dir, settings.agent_home]
    # A server's settings hold no secret; those are systemd credentials.
    if settings.settings_file != SERVER_FILE:
        private.append(settings.settings_file)
    for path in private:
        if os.path.exists(path) and path.stat().st_mode & 0o077:
            text = home.i18n.gettext("Others can read {path}. Run `chmod go= {path}`.", path=path)
            raise BrainError(text)
    return home.i18n.gettext("private")


def versions(home: Home) -> str:
    claude = subprocess.check_output([claude_binary(), "--version"], env={}, text=True, timeout=30)
    return f"Second Brain {version('second-brain')}, Claude Code {claude.split()[0]}"


def _must_run(home: Home, bell_name: str) -> None:
    if not bell.ring(home.store.socket_dir / bell_name):
        text = home.i18n.gettext("A unit is down. Run `brain restart`, or `brain run` if local.")
        raise BrainError(text)


def _recent(home: Home, last: float | None, fix: str) -> str:
    i18n = home.i18n
    found = i18n.gettext("not done yet")
    if last:
        found = i18n.gettext("last done {when}", when=home.stamp(last))
    if time.time() - (last or home.store.recall(FIRST_VISIT)) > DAILY_WORK_SECONDS:
        raise BrainError(f"{found}. {fix}")
    return found

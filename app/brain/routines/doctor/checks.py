"""The doctor's checks. Each says what it found, or raises with the fix. None means "not in use"."""

import asyncio
import os
import shutil
import sqlite3
import subprocess
import tempfile
import wave
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from brain import bots
from brain.agenda.calendar.feeds import Feeds
from brain.capture.speech import Transcriber, runs_locally
from brain.channels.capabilities import CAPABILITIES, ChannelName
from brain.claude_binary import claude_binary
from brain.errors import BrainError
from brain.locales import Translator
from brain.owners import Owners
from brain.readers.faults import PermanentFailure, TransientFailure, explain
from brain.routines import one_off
from brain.routines.doctor.server import DAILY_WORK_SECONDS, Remark, ServerChecks
from brain.routines.nightly.state import LAST_PASS
from brain.routines.watch import damage_text, vault_away_text
from brain.schedule.jobs import Jobs, JobState
from brain.settings import Settings
from brain.store import Bell, Store
from brain.store.entries import Entries
from brain.store.facts import Fact
from brain.store.outbox import Outbox
from brain.store.salvage import damaged_copies
from brain.sync.status import STATUS
from brain.vault import presence
from brain.vault.obsidian.faults import settings_faults
from brain.vault.obsidian.settings import settings_of
from brain.version import release

Check = Callable[[], str | None]
_FIRST_VISIT = Fact[float | None]("doctor:first", None)
CANARY_SECONDS = 120
MIN_FREE_MB = 500
HOUR = 3600


class Checks:
    def __init__(self, settings: Settings, store: Store, i18n: Translator, owners: Owners) -> None:
        self._settings, self._store, self._i18n, self._owners = settings, store, i18n, owners
        self._first_visit = _FIRST_VISIT.get(store) or store.clock.now()
        with suppress(sqlite3.OperationalError):  # A full disk is for the checks to report.
            _FIRST_VISIT.set(store, self._first_visit)

    def all(self) -> dict[str, Check]:
        i18n = self._i18n
        server = ServerChecks(self._settings, self._store, i18n, self._recent)
        of_server: dict[str, Check] = {
            i18n.gettext("Backup"): server.backup,
            i18n.gettext("Copy off the server"): server.copy_elsewhere,
            i18n.gettext("System"): server.reboot,
        }
        return {
            i18n.gettext("Model"): self.model,
            **{CAPABILITIES[name].title: partial(self.bot, name) for name in self._settings.bots},
            i18n.gettext("Speech"): self.speech,
            i18n.gettext("Vault"): self.vault,
            i18n.gettext("Disk"): self.disk,
            i18n.gettext("Database"): self.database,
            i18n.gettext("Queue"): self.queue,
            i18n.gettext("Jobs"): self.jobs,
            i18n.gettext("Nightly pass"): self.nightly,
            **(of_server if self._settings.is_server else {}),
            i18n.gettext("Sync"): self.sync,
            i18n.gettext("Calendars"): self.calendars,
            i18n.gettext("File modes"): self.modes,
            i18n.gettext("Versions"): self.versions,
        }

    def model(self) -> str | None:
        """Run a test turn, in the job session so that the conversation is left alone."""
        i18n = self._i18n
        if not shutil.which("tmux"):
            raise BrainError(i18n.gettext("tmux is not installed. Run `sudo apt install tmux`."))
        self._must_run(Bell.SESSION)
        self._must_run(Bell.SCHEDULER)
        if presence.is_away(self._settings.vault_path, self._store):
            return None  # No turn can run, and the vault's own check says why.
        prompt = "This is a health check. Use no tool, and reply with just the word OK."
        asyncio.run(one_off.ask(self._store, i18n, prompt, CANARY_SECONDS))
        return i18n.gettext("it answers")

    def bot(self, channel: ChannelName) -> str:
        # On a server, /doctor runs in a unit that has no other bot's token.
        name = self._settings.token_of(channel) and bots.bot(self._settings, channel).check()
        self._must_run(Bell.DELIVERY, channel)
        if not any(chat.channel is channel for chat in self._owners.allowed):
            raise BrainError(
                self._i18n.gettext("Nobody is let in. Open the link from `brain pair`.")
            )
        return f"`{name}`" if name else self._i18n.gettext("it is running")

    def speech(self) -> str:
        i18n, settings = self._i18n, self._settings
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
                raise BrainError(
                    explain(i18n, error.fault, self._owners.admin.capabilities)
                ) from error
        return "Deepgram"

    def disk(self) -> str:
        places = filter(Path.exists, (self._settings.vault_path, self._store.path))
        free = min(shutil.disk_usage(place).free for place in places) >> 20
        found = self._i18n.gettext("{megabytes} MB free", megabytes=free)
        if free < MIN_FREE_MB:
            fix = self._i18n.gettext("Empty the vault's .trash, or enlarge the disk.")
            raise BrainError(f"{found}. {fix}")
        return found

    def vault(self) -> None:
        if presence.is_away(root := self._settings.vault_path, self._store):
            raise BrainError(vault_away_text(self._i18n, root))
        if (settings := settings_of(root)).unusable:
            raise BrainError(" ".join(settings_faults(settings, self._i18n)))

    def database(self) -> str:
        self._store.verify()
        if copies := damaged_copies(self._store.path):
            raise BrainError(damage_text(self._i18n, copies[-1]))
        return self._i18n.gettext("sound")

    def queue(self) -> str:
        i18n, outbox, now = self._i18n, Outbox(self._store), self._store.clock.now()
        # An entry that has only been edited may be old without being overdue.
        entries = (e for e in Entries(self._store).unfiled() if e.failures or not e.filed)
        since = [*(entry.received_at for entry in entries), outbox.oldest_due()]
        if any(at is not None and at < now - HOUR for at in since):
            raise BrainError(i18n.gettext("A message has waited over an hour. Send /retry."))
        found = i18n.gettext("nothing is overdue")
        if failed := outbox.count_failed(since=now - 24 * HOUR):
            lost = i18n.gettext("not delivered in the last day: {count}", count=failed)
            return Remark(f"{found}; {lost}")
        return found

    def jobs(self) -> str:
        i18n, jobs = self._i18n, Jobs(self._store)
        if disabled := jobs.count(JobState.DISABLED):
            text = i18n.gettext("Disabled after failures: {count}. See /jobs.", count=disabled)
            raise BrainError(text)
        return i18n.gettext("{count} scheduled", count=jobs.count(JobState.ACTIVE))

    def nightly(self) -> str | None:
        if self._settings.nightly_time == "off":
            return None
        fix = self._i18n.gettext("Send /process to run it now.")
        return self._recent(LAST_PASS.get(self._store), fix)

    def sync(self) -> str | None:
        if not (last := STATUS.get(self._store)):
            return None
        fix = self._i18n.gettext("Run `brain sync` to try it now.")
        if last.error:
            raise BrainError(f"{last.error} {fix}")
        return self._recent(last.at, fix)

    def calendars(self) -> str | None:
        feeds, today = Feeds(self._store, self._i18n), self._store.clock.today()
        reading = feeds.read(today, today)
        if reading.stale:
            raise BrainError(" ".join(reading.stale))
        found = self._i18n.gettext("{count} up to date", count=feeds.count())
        if reading.gaps:
            return Remark(". ".join([found, *reading.gaps]))
        return found if feeds.count() else None

    def modes(self) -> str:
        settings = self._settings
        private = [settings.runtime_dir, settings.agent_home]
        # A server's settings hold no secret; those are systemd credentials.
        if not settings.is_server:
            private.append(settings.settings_file)
        for path in private:
            if os.path.exists(path) and path.stat().st_mode & 0o077:
                text = self._i18n.gettext(
                    "Others can read {path}. Run `chmod go= {path}`.", path=path
                )
                raise BrainError(text)
        return self._i18n.gettext("private")

    def versions(self) -> str:
        claude = subprocess.check_output(
            [claude_binary(), "--version"], env={}, text=True, timeout=30
        )
        return f"Second Brain {release()}, Claude Code {claude.split()[0]}"

    def _must_run(self, bell: Bell, which: str = "") -> None:
        if not self._store.has_listener(bell, which):
            command = "brain restart" if self._settings.is_server else "brain run"
            text = self._i18n.gettext("A unit is down. Run `{command}`.", command=command)
            raise BrainError(text)

    def _recent(self, last: float | None, fix: str) -> str:
        i18n = self._i18n
        found = i18n.gettext("not done yet")
        if last:
            found = i18n.gettext("last done {when}", when=self._store.clock.stamp(last))
        if self._store.clock.now() - (last or self._first_visit) > DAILY_WORK_SECONDS:
            raise BrainError(f"{found}. {fix}")
        return found

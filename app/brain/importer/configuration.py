"""Adds the old `.env` to our settings. What is already set here stays."""

import os
import re
from pathlib import Path

from dotenv import set_key

from brain import settings, settings_file
from brain.errors import BrainError, SetupError
from brain.importer.report import ImportReport
from brain.settings import Settings

DEFAULT_VAULT = "~/SecondBrain"
_RENAMED = {
    "TELEGRAM_ALLOWED_CHAT_IDS": "ALLOWED_USER_IDS",
    "ORION_PROVIDER": "MODEL_PROVIDER",
    "ORION_MODEL": "CLAUDE_MODEL",
    "ORION_LANG": "BRAIN_LANG",
    "GOOGLE_API_KEY": "GEMINI_API_KEY",
}
# ORION reaches Claude with an API key, where our `claude` is a subscription.
_PROVIDERS = {"claude": "anthropic", "google": "gemini"}
_OLD_FOLDER_SETTINGS = ("VAULT_PATH", "OBSIDIAN_VAULT", "RUNTIME_DIR")


def take(report: ImportReport, vault: Path | None) -> Settings:
    """Import the old settings, and return ours as they then are."""
    present, file = _current_settings(report)
    new = {"VAULT_PATH": str(_destination(report, present, file, vault))}
    chosen = Settings.of(present | new, file)
    if report.source.holds(file) or report.source.holds(chosen.runtime_dir):
        raise BrainError("BRAIN_SETTINGS and RUNTIME_DIR must lie outside the old install.")
    unknown = []
    for old_name, value in report.source.env.items():
        if (name := _RENAMED.get(old_name, old_name)) in _OLD_FOLDER_SETTINGS:
            continue
        if name not in Settings.names():
            unknown.append(name)
            continue
        with report.catching(f"{old_name} in the old .env"):
            value = _translated(report, old_name, value)
            wanted = Settings.of(present | new | {name: value}, file)
            if name not in present:
                new[name], chosen = value, wanted
            elif getattr(wanted, name.lower()) != getattr(chosen, name.lower()):
                report.left.append(f"{old_name}: {name} is set differently here, and stays so.")
    if unknown:
        report.left.append(f"Settings that have no use here: {', '.join(unknown)}.")
    if "ALLOW_ALL_USERS" in unknown:
        report.left.append("ALLOW_ALL_USERS: only those in ALLOWED_USER_IDS are ever let in.")
    with report.catching():
        _save(report, file, {name: value for name, value in new.items() if name not in present})
    return chosen


def _current_settings(report: ImportReport) -> tuple[dict[str, str], Path]:
    """Return our own settings' values and file.

    A `.env` in the working folder is skipped if it is the old install's, or another project's.
    """
    file = settings_file.find_file() or settings_file.user_file()
    is_local = file.parent == Path.cwd() and "BRAIN_SETTINGS" not in os.environ
    if is_local and (
        report.source.holds(file) or "VAULT_PATH" not in settings_file.read_file(file)
    ):
        file = settings_file.user_file()
    return settings.gather(file=file)


def _destination(
    report: ImportReport, present: dict[str, str], file: Path, vault: Path | None
) -> Path:
    """Return the folder that the vault will be in after the import."""
    source = report.source
    configured = Settings.of(present, file).vault_path if "VAULT_PATH" in present else None
    if vault and configured and vault.resolve() != configured:
        raise BrainError(f"VAULT_PATH is already {configured}. Change it, or leave --vault out.")
    # ORION's vault can stay where it is: it is the owner's own, and holds nothing of ORION's.
    stays = source.is_orion and not source.vault.is_relative_to(source.folder)
    place = (
        vault or configured or (source.vault if stays else Path(DEFAULT_VAULT).expanduser())
    ).resolve()
    overlaps = source.holds(place) or source.vault.is_relative_to(place)
    if overlaps and not (source.is_orion and place == source.vault):
        raise BrainError(
            f"The old install is left untouched, so the vault cannot be {place}. Choose another "
            "folder with VAULT_PATH or --vault."
        )
    return place


def _translated(report: ImportReport, name: str, value: str) -> str:
    match name:
        case "ORION_PROVIDER":
            return _PROVIDERS.get(value.lower(), value.lower())
        case "ORION_LANG":
            return re.split(r"[-_]", value.lower())[0]
        case "TELEGRAM_ALLOWED_CHAT_IDS" if re.search(r"-\d", value):
            report.left.append(f"The groups in {name}: only private chats are served.")
            return re.sub(r"-\d+", "", value)
    return value


def _save(report: ImportReport, file: Path, values: dict[str, str]) -> None:
    if not values:
        return
    names = ", ".join(values)
    if file == settings_file.SERVER_FILE:
        report.left.append(f"Ansible writes this server's settings. Put in the inventory: {names}.")
        return
    if report.apply:
        try:
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.touch()
            file.chmod(0o600)
            for name, value in values.items():
                set_key(file, name, value)
        except OSError as error:
            raise SetupError(f"Cannot write the settings to {file}: {error.strerror}.") from None
    report.taken.append(f"Settings, into {file}: {names}.")

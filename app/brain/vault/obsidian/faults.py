"""Words the settings of Obsidian's that cannot be followed, and what is done in their place."""

from brain.locales import Translator
from brain.text import code
from brain.vault.obsidian.settings import ObsidianSettings


def settings_faults(settings: ObsidianSettings, i18n: Translator) -> list[str]:
    faults = [
        i18n.gettext(
            "I cannot follow {file}: it is damaged, or holds a setting that I cannot use. Until "
            "you set it again in Obsidian I use my defaults. Daily notes now go to {folder}.",
            file=code(file),
            folder=code(f"{settings.daily_folder}/"),
        )
        for file in settings.unusable
    ]
    if settings.unknown_language:
        faults.append(
            i18n.gettext(
                "I cannot name daily notes in the language of yours, so mine go to {folder}. "
                "To share them, choose a date format of numbers alone in Obsidian.",
                folder=code(f"{settings.daily_folder}/"),
            )
        )
    return faults

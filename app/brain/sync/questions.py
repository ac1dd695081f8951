"""The questions that stop a sync, in the words of the shell and of the chat, and their answers."""

import hashlib
from collections.abc import Sequence

from brain.errors import Translatable
from brain.locales import Translator
from brain.store import Store
from brain.store.facts import Fact
from brain.sync.git import SyncError
from brain.sync.removals import Removal

# For a question's name: whether to remove. They are cleared when a sync succeeds.
ANSWERS = Fact[dict[str, bool]]("sync:answer", {})


class Question(SyncError):
    """Stops a sync until the owner says whether some files are kept or removed."""

    heading = ""  # Above the list of files, in a shell.

    def __init__(self, reason: str, paths: Sequence[str]) -> None:
        super().__init__(reason)
        self.paths = sorted(paths)
        # An answer holds only for a question of this kind, about the same files.
        subject = repr((type(self).__name__, self.paths))
        self.name = hashlib.sha256(subject.encode()).hexdigest()[:12]

    def answer(self, store: Store) -> bool:
        """Return whether the owner chose to remove. Raise this question if they have not chosen."""
        if (remove := ANSWERS.get(store).get(self.name)) is None:
            raise self
        return remove

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        """Return the text, and the label of the button for each choice."""
        raise NotImplementedError


class MassRemoval(Question):
    """Asks about many files that are gone on one side, and still whole on the other."""

    def __init__(self, removal: Removal) -> None:
        earlier = (
            Translatable(", soon after {count} others", count=removal.earlier)
            if removal.earlier
            else ""
        )
        super().__init__(
            Translatable(
                "{what}: {count} of {total} files{earlier}, so sync has stopped. Go on with "
                "`brain sync --keep` or `brain sync --remove`.",
                what=self.heading,
                count=len(removal.changes),
                total=removal.total,
                earlier=earlier,
            ),
            [each.old_path for each in removal.changes],
        )
        self.total, self.earlier = removal.total, removal.earlier

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        text = self._what_happened(i18n)
        if self.earlier:
            note = i18n.gettext(
                "Files that went shortly before these: {count}.", count=self.earlier
            )
            text = f"{text} {note}"
        return text, {"keep": i18n.gettext("Keep them"), "remove": i18n.gettext("Remove them")}

    def _what_happened(self, i18n: Translator) -> str:
        raise NotImplementedError


class IncomingRemoval(MassRemoval):
    heading = Translatable("Removed or emptied on the remote")

    def _what_happened(self, i18n: Translator) -> str:
        return i18n.gettext(
            "Another device removed or emptied {count} of your {total} files. They are still here, "
            "and sync waits for your answer.",
            count=len(self.paths),
            total=self.total,
        )


class OutgoingRemoval(MassRemoval):
    heading = Translatable("Removed or emptied here")

    def _what_happened(self, i18n: Translator) -> str:
        return i18n.gettext(
            "{count} of your {total} files were removed or emptied here. Your other devices still "
            "have them, and sync waits for your answer. If you keep them, I put them back.",
            count=len(self.paths),
            total=self.total,
        )


class RewrittenHistory(Question):
    """Asks whether to follow a remote that has dropped commits. That would change `paths`."""

    heading = "Removed or changed in the remote's new history"

    def __init__(self, paths: Sequence[str]) -> None:
        super().__init__(
            Translatable(
                "The remote's history was rewritten, so sync has stopped. `brain sync --remove` "
                "follows it, and `brain sync --keep` keeps the files here and sends them again. "
                "Neither sends the old history."
            ),
            paths,
        )

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        text = i18n.gettext(
            "The history on the git remote was rewritten, and sync waits for your answer. I can "
            "follow it, or keep the files here and send them again. I never send the old history. "
            "Files that following it would remove or change here: {count}.",
            count=len(self.paths),
        )
        keep, follow = i18n.gettext("Keep my files"), i18n.gettext("Follow the remote")
        return text, {"keep": keep, "remove": follow}


class EmptiedRemote(Question):
    """Asks before filling a remote that has lost its branch. No answer removes a file."""

    def __init__(self) -> None:
        super().__init__(
            Translatable(
                "The remote has lost its history and is empty, so sync has stopped. "
                "`brain sync --keep` sends the files here, without the old history."
            ),
            paths=(),
        )

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        text = i18n.gettext(
            "The git remote has lost its history and is empty, and sync waits for your answer. I "
            "can send your files as they are now, without the old history."
        )
        return text, {"keep": i18n.gettext("Send my files")}

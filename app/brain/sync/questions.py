"""The questions that stop a sync, in the words of the shell and of the chat, and their answers."""

import hashlib
from collections.abc import Sequence

from brain.locales import Translator
from brain.store import Store
from brain.store.facts import Fact
from brain.sync.git import SyncError

# For a question's name: whether to remove. They are cleared when a sync succeeds.
ANSWERS = Fact[dict[str, bool]]("sync:answer", {})


class Question(SyncError):
    """Sync waits for the owner to say whether these files are kept or removed."""

    heading = ""  # Above the list of files, in a shell.

    def __init__(self, reason: str, paths: Sequence[str], about: str = "") -> None:
        """An answer holds only for a question of this kind, about the same files."""
        super().__init__(reason)
        self.paths = sorted(paths)
        subject = repr((type(self).__name__, about, self.paths))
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
    """Many files are gone on one side, and still whole on the other."""

    def __init__(self, paths: Sequence[str], total: int) -> None:
        super().__init__(
            f"{self.heading}: {len(paths)} of {total} files, so sync has stopped. Go on with"
            " `brain sync --keep` or `brain sync --remove`.",
            paths,
        )
        self.total = total


class IncomingRemoval(MassRemoval):
    heading = "Removed or emptied on the remote"

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        text = i18n.gettext(
            "Another device removed or emptied {count} of your {total} files. They are still here, "
            "and sync waits for your answer.",
            count=len(self.paths),
            total=self.total,
        )
        return text, {"keep": i18n.gettext("Keep them"), "remove": i18n.gettext("Remove them")}


class OutgoingRemoval(MassRemoval):
    heading = "Removed or emptied here"

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        text = i18n.gettext(
            "{count} of your {total} files were removed or emptied here. Your other devices still "
            "have them, and sync waits for your answer. If you keep them, I put them back.",
            count=len(self.paths),
            total=self.total,
        )
        return text, {"keep": i18n.gettext("Keep them"), "remove": i18n.gettext("Remove them")}


class RewrittenHistory(Question):
    """The remote no longer has a commit that it had. `paths` are what following it would change."""

    heading = "Removed or changed in the remote's new history"

    def __init__(self, paths: Sequence[str], dropped: str) -> None:
        super().__init__(
            "The remote's history was rewritten, so sync has stopped. `brain sync --remove` follows"
            " it, and `brain sync --keep` keeps the files here and sends them again. Neither sends"
            " the old history.",
            paths,
            about=dropped,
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
    """The remote has lost its branch. No answer removes a file."""

    def __init__(self, dropped: str) -> None:
        super().__init__(
            "The remote has lost its history and is empty, so sync has stopped. `brain sync --keep`"
            " sends the files here, without the old history.",
            paths=(),
            about=dropped,
        )

    def in_chat(self, i18n: Translator) -> tuple[str, dict[str, str]]:
        text = i18n.gettext(
            "The git remote has lost its history and is empty, and sync waits for your answer. I "
            "can send your files as they are now, without the old history."
        )
        return text, {"keep": i18n.gettext("Send my files")}

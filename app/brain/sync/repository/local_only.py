"""Names the files that sync leaves where they are."""

import re

# Secrets, scraps, and what belongs to one device. These travel in neither direction.
LOCAL_ONLY = (
    *(".", "..", ".git", ".env", ".env.*", ".trash", ".DS_Store", ".brain-*.tmp", "lost+found"),
    *(".stfolder", ".stversions", ".stignore", ".syncthing.*.tmp"),
    *(".obsidian/workspace*", ".obsidian/plugins/obsidian-local-rest-api/data.json"),
)
_NAMES = "|".join(re.escape(name).replace(r"\*", "[^/]*") for name in LOCAL_ONLY)
_LOCAL_ONLY = re.compile(rf"(^|/)({_NAMES})(/|$)", re.IGNORECASE)


def is_local_only(path: str) -> bool:
    return bool(_LOCAL_ONLY.search(path))

-- Every change to the vault. Rows that share a changeset are shown and undone together.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    changeset TEXT NOT NULL,
    at REAL NOT NULL,
    action TEXT NOT NULL,
    path TEXT NOT NULL,
    target TEXT,  -- where a move or the trash put it
    key TEXT,  -- names a daily entry, so that it is written once and can be found again
    before BLOB,
    after BLOB,
    undone INTEGER NOT NULL DEFAULT 0,
    pending TEXT  -- a file that is about to be renamed; NULL once the change is known to be made
);
CREATE INDEX journal_by_changeset ON journal (changeset);
CREATE INDEX journal_by_key ON journal (key) WHERE key IS NOT NULL;
CREATE INDEX journal_pending ON journal (id) WHERE pending IS NOT NULL;
CREATE INDEX journal_moves ON journal (path) WHERE target IS NOT NULL;

-- Real use of each note. It is here and not in the index, since the vault cannot rebuild it.
CREATE TABLE touches (
    path TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;

-- The last score of each day.
CREATE TABLE health (
    day TEXT PRIMARY KEY,
    score REAL NOT NULL
) WITHOUT ROWID;

-- Tells the owner's edits from ours.
CREATE INDEX journal_of_path ON journal (path);

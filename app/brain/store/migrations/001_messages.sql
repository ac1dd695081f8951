-- Times are seconds since the epoch.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- One entry in a daily note, made of one or more messages. Any change raises its revision;
-- `written` and `filed` say which revision the daily note and the agent have caught up with.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    chat INTEGER NOT NULL,
    sent_at REAL NOT NULL,
    received_at REAL NOT NULL,
    note TEXT NOT NULL,
    trust INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    written INTEGER NOT NULL DEFAULT 0,
    filed INTEGER NOT NULL DEFAULT 0,
    kind TEXT,  -- as last written
    text TEXT,  -- as last written
    failures INTEGER NOT NULL DEFAULT 0,
    excused INTEGER,  -- how many of those failures are put down to an outage
    due_at REAL  -- no turn before this; NULL waits for the owner's /retry
);
CREATE INDEX entries_unwritten ON entries (id) WHERE written < revision;
CREATE INDEX entries_unfiled ON entries (id) WHERE filed < revision;

-- Every message, and every edit of one, as it arrived. The key makes a second delivery harmless.
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    album TEXT,
    message TEXT NOT NULL,
    raw TEXT
);
CREATE INDEX inbox_by_entry ON inbox (entry_id);
CREATE INDEX inbox_by_message ON inbox (message_id);
CREATE INDEX inbox_by_album ON inbox (album) WHERE album IS NOT NULL;

-- What is fetched or made for an entry before the agent sees it.
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    role TEXT NOT NULL,  -- sent, text or page
    identity TEXT NOT NULL,  -- of the attachment or link that it stems from
    source TEXT NOT NULL,
    path TEXT NOT NULL UNIQUE COLLATE NOCASE,
    speech INTEGER NOT NULL DEFAULT 0,
    essential INTEGER NOT NULL DEFAULT 0,  -- without it the entry has nothing to say
    step TEXT,  -- what is left to do; NULL when nothing is
    transcript TEXT,
    shown_in INTEGER,  -- the row of the outbox that showed the transcript
    fault TEXT,  -- why it was set aside or given up
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL
);
CREATE INDEX files_by_entry ON files (entry_id);
CREATE INDEX files_unfinished ON files (step, due_at) WHERE step IS NOT NULL;
CREATE INDEX files_by_showing ON files (shown_in) WHERE shown_in IS NOT NULL;

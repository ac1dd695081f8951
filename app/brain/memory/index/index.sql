-- index.db holds only what the vault can rebuild, so it has no migrations.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,  -- what a link calls it, folded
    stamp INTEGER NOT NULL,
    kind TEXT NOT NULL,
    fault TEXT,
    type TEXT NOT NULL,
    title TEXT NOT NULL,
    core INTEGER NOT NULL,
    accesses INTEGER NOT NULL,
    day TEXT,  -- the day that it is about or was made, if it says
    dated REAL,  -- when it was last used, if it says
    modified REAL NOT NULL,
    digest TEXT NOT NULL,
    stem TEXT NOT NULL,  -- its name, as it is written
    folder TEXT NOT NULL,
    plain_type TEXT COLLATE NOCASE,  -- folded, with no link brackets, as is status
    status TEXT COLLATE NOCASE,
    called TEXT NOT NULL,  -- the terms of each of its names, between line breaks
    -- The long columns come last, so that the others are read without them.
    outline TEXT NOT NULL,  -- `properties`, with 1 for each value that a schema's rules do not read
    description TEXT NOT NULL,
    aliases TEXT NOT NULL,  -- one a line, as are tags and links
    tags TEXT NOT NULL,
    links TEXT NOT NULL,  -- as written: what they lead to depends on the other files
    properties TEXT NOT NULL  -- JSON
);
CREATE INDEX notes_stamps ON notes (path, stamp);
CREATE INDEX notes_by_name ON notes (name);
-- SQLite takes this one for the narrowest. Write `+kind` where another column narrows more.
CREATE INDEX notes_by_kind ON notes (kind, modified);
CREATE INDEX notes_dated ON notes (id) WHERE kind = 'dated';
CREATE INDEX notes_pinned ON notes (path) WHERE core;
CREATE INDEX notes_by_day ON notes (day) WHERE day IS NOT NULL;
CREATE INDEX notes_by_type ON notes (plain_type, status) WHERE plain_type IS NOT NULL;
CREATE INDEX notes_by_fault ON notes (fault) WHERE fault IS NOT NULL;
CREATE INDEX notes_by_status ON notes (status) WHERE status IS NOT NULL;

-- In the next five tables, `place` keeps a note's rows in order, and `outside` marks those from
-- somebody else's words. Lines count from 1. A NOCASE column holds folded text only, so its index
-- is also in order for a `query`, whose NOCASE folds every script.
CREATE TABLE properties (
    path TEXT NOT NULL,
    place INTEGER NOT NULL,
    key TEXT NOT NULL COLLATE NOCASE,
    value NOT NULL,  -- text or a number
    line INTEGER,  -- of an inline field
    outside INTEGER NOT NULL,
    PRIMARY KEY (path, place)
) WITHOUT ROWID;
CREATE INDEX properties_by_key ON properties (key);

CREATE TABLE tags (
    path TEXT NOT NULL,
    place INTEGER NOT NULL,
    tag TEXT NOT NULL COLLATE NOCASE,
    outside INTEGER NOT NULL,
    PRIMARY KEY (path, place)
) WITHOUT ROWID;
CREATE INDEX tags_by_tag ON tags (tag);

CREATE TABLE links (
    path TEXT NOT NULL,
    place INTEGER NOT NULL,
    written TEXT NOT NULL,  -- its target, without heading or label
    line INTEGER NOT NULL,
    text TEXT NOT NULL,  -- of its line
    label TEXT,
    embed INTEGER NOT NULL,
    property TEXT,  -- the one that holds it, if any
    outside INTEGER NOT NULL,
    name TEXT NOT NULL,  -- its target is found again when a file of this name comes or goes
    target TEXT,
    PRIMARY KEY (path, place)
) WITHOUT ROWID;
CREATE INDEX links_by_name ON links (name);
CREATE INDEX links_by_target ON links (target);

CREATE TABLE tasks (
    path TEXT NOT NULL,
    place INTEGER NOT NULL,
    line INTEGER NOT NULL,
    source TEXT NOT NULL,  -- the whole line
    status TEXT NOT NULL COLLATE NOCASE,
    text TEXT NOT NULL,
    due TEXT,
    scheduled TEXT,
    start TEXT,
    completed TEXT,
    priority TEXT COLLATE NOCASE,
    repeat TEXT,
    reminder TEXT,  -- the day after ⏰
    time TEXT,  -- 14:30
    tags TEXT NOT NULL,  -- with spaces between
    day TEXT,  -- due, else scheduled, else reminder
    heading TEXT,
    key TEXT NOT NULL,  -- finds it in its note again
    has_unreadable_date INTEGER NOT NULL,
    outside INTEGER NOT NULL,
    PRIMARY KEY (path, place)
) WITHOUT ROWID;
CREATE INDEX tasks_by_status ON tasks (status, day, due);
CREATE INDEX tasks_with_unreadable_date ON tasks (status) WHERE has_unreadable_date;
CREATE INDEX tasks_by_key ON tasks (key);
CREATE INDEX tasks_by_time ON tasks (coalesce(reminder, day, start)) WHERE time IS NOT NULL;

CREATE TABLE entries (
    path TEXT NOT NULL,
    place INTEGER NOT NULL,
    day TEXT NOT NULL,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    person TEXT,
    text TEXT NOT NULL,
    line INTEGER NOT NULL,  -- of its heading
    outside INTEGER NOT NULL,
    PRIMARY KEY (path, place)
);
CREATE INDEX entries_by_day ON entries (day);

CREATE TABLE sections (
    id INTEGER PRIMARY KEY,  -- the note's id, shifted left, plus the section's place in it
    heading TEXT NOT NULL,
    text TEXT NOT NULL,
    outside INTEGER NOT NULL,
    has_properties INTEGER NOT NULL,  -- on its first line
    digest INTEGER NOT NULL  -- names its vector, which outlives this file
);
CREATE INDEX sections_by_digest ON sections (digest);

-- The files that are not notes, but may have words.
CREATE TABLE readings (
    path TEXT PRIMARY KEY,
    stamp INTEGER NOT NULL,
    modified REAL NOT NULL,
    is_picture INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    tried_at REAL,
    digest TEXT,  -- names its words in texts.db; null while it waits
    fault TEXT  -- why some or all of them are missing
) WITHOUT ROWID;
CREATE INDEX readings_waiting ON readings (is_picture, modified) WHERE digest IS NULL;
CREATE INDEX readings_failed ON readings (fault) WHERE fault IS NOT NULL;

-- Each word has a space on both sides.
CREATE TABLE lexicon (length INTEGER PRIMARY KEY, words BLOB NOT NULL);

-- `near` and `far` hold the entries around a daily entry, which often say what it is about.
CREATE VIRTUAL TABLE section_terms USING fts5(name, text, near, far, content='', tokenize='ascii');
CREATE VIRTUAL TABLE note_terms USING fts5(name, text, content='', tokenize='ascii');
INSERT INTO section_terms (section_terms, rank) VALUES ('hashsize', 4194304);
INSERT INTO note_terms (note_terms, rank) VALUES ('hashsize', 4194304);

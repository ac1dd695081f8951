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
    description TEXT NOT NULL,
    aliases TEXT NOT NULL,  -- one a line, as are tags and links
    tags TEXT NOT NULL,
    links TEXT NOT NULL,  -- as written: what they lead to depends on the other files
    properties TEXT NOT NULL,  -- JSON
    core INTEGER NOT NULL,
    accesses INTEGER NOT NULL,
    day TEXT,  -- the day that it is about or was made, if it says
    dated REAL,  -- when it was last used, if it says
    modified REAL NOT NULL,
    digest TEXT NOT NULL
);
CREATE INDEX notes_stamps ON notes (path, stamp);
CREATE INDEX notes_by_name ON notes (name);
CREATE INDEX notes_by_kind ON notes (kind);
CREATE INDEX notes_pinned ON notes (path) WHERE core;
CREATE INDEX notes_by_day ON notes (day) WHERE day IS NOT NULL;

CREATE TABLE sections (
    id INTEGER PRIMARY KEY,  -- the note's id, shifted left, plus the section's place in it
    heading TEXT NOT NULL,
    text TEXT NOT NULL,
    outside INTEGER NOT NULL,
    digest INTEGER NOT NULL  -- names its vector, which outlives this file
);
CREATE INDEX sections_by_digest ON sections (digest);

-- `near` and `far` hold the entries around a daily entry, which often say what it is about.
CREATE VIRTUAL TABLE section_terms USING fts5(name, text, near, far, content='', tokenize='ascii');
CREATE VIRTUAL TABLE note_terms USING fts5(name, text, content='', tokenize='ascii');
INSERT INTO section_terms (section_terms, rank) VALUES ('hashsize', 4194304);
INSERT INTO note_terms (note_terms, rank) VALUES ('hashsize', 4194304);

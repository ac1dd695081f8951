-- What became of each pair of notes that looked like one. These rows are never pruned.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    outcome TEXT NOT NULL,
    first TEXT NOT NULL,  -- the two paths, in order
    second TEXT NOT NULL,
    first_content TEXT NOT NULL,  -- keys of their content, to know a note that was renamed
    second_content TEXT NOT NULL,
    shared TEXT NOT NULL,  -- what made them look like one
    changeset TEXT NOT NULL,  -- of the merge, if there was one
    UNIQUE (first, second)
);

-- The names in links that upkeep has mended. After an undo, that name is left alone.
CREATE TABLE repairs (
    name TEXT NOT NULL,
    changeset TEXT NOT NULL,
    undone INTEGER NOT NULL,
    PRIMARY KEY (name, changeset)
) WITHOUT ROWID;

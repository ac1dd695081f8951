-- The text of the file at `source` went on at `target`, by a way that the journal does not show.
CREATE TABLE lineage (
    target TEXT NOT NULL,
    source TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (target, source)
);

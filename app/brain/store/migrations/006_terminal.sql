-- Claude Code's name for the conversation that a turn was part of.
ALTER TABLE turns ADD COLUMN conversation TEXT;
CREATE INDEX turns_by_conversation ON turns (conversation);
-- The run in which auto-memory went through it, or 0.
ALTER TABLE turns ADD COLUMN gleaned INTEGER NOT NULL DEFAULT 0;

-- What a terminal's turn said and did on the way to its reply.
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    call TEXT,  -- NULL for the model's own words
    text TEXT NOT NULL
);
CREATE INDEX steps_by_turn ON steps (turn_id);

-- So that `brain ask /command` can say so in its exit status.
ALTER TABLE requests ADD COLUMN failed INTEGER NOT NULL DEFAULT 0;

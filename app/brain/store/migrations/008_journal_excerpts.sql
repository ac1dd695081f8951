-- An edit of a long note keeps only excerpts in `before` and `after`. Older rows hold whole notes.
ALTER TABLE journal ADD COLUMN excerpts TEXT;  -- JSON: where they lie in the note
ALTER TABLE journal ADD COLUMN fingerprint TEXT;  -- JSON: recognises the file as the change left it
-- An undo of this changeset was refused, so a plain undo goes on to the one before.
ALTER TABLE journal ADD COLUMN passed_over INTEGER NOT NULL DEFAULT 0;

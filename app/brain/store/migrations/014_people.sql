-- Who sent an entry, if there are several people.
ALTER TABLE entries ADD COLUMN person TEXT NOT NULL DEFAULT '';

-- The agent's changes are undone by the person whose turn made them.
UPDATE journal SET (channel, chat) = (
    SELECT channel, chat FROM turns WHERE turns.id = CAST(substr(changeset, 6) AS INTEGER)
)
WHERE changeset GLOB 'turn:*' AND channel IS NULL;

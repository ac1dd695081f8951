-- The sources of the outside text that a turn's conversation held by its end, as a JSON list.
-- Nothing kept track of that until now, so every earlier conversation may hold some.
ALTER TABLE turns ADD COLUMN outside TEXT NOT NULL DEFAULT '[]';
UPDATE turns SET outside = '["text"]';

-- Plain text that is folded away beneath a message, such as the exact call under a question.
ALTER TABLE outbox ADD COLUMN details TEXT;

CREATE INDEX journal_by_target ON journal (target) WHERE target IS NOT NULL;

-- Entries get a state. store/entries.py says what each means.
ALTER TABLE entries ADD COLUMN state TEXT NOT NULL DEFAULT 'waiting';
ALTER TABLE entries ADD COLUMN message_id INTEGER NOT NULL DEFAULT 0;
UPDATE entries SET
    state = CASE
        WHEN filed >= revision THEN 'filed'
        WHEN id IN (
            SELECT entry_id FROM turns JOIN turn_entries ON turn_id = turns.id
            WHERE closed_at IS NULL
        ) THEN 'filing'
        WHEN id IN (
            SELECT mark.value ->> 'entry' FROM facts, json_each(facts.value, '$.marks') mark
            WHERE name = 'nightly'
        ) THEN 'held'
        WHEN due_at IS NULL THEN 'failed'
        ELSE 'waiting'
    END,
    message_id = (SELECT coalesce(max(message_id), 0) FROM inbox WHERE entry_id = entries.id),
    due_at = coalesce(due_at, 0),
    kind = coalesce(kind, ''),
    text = coalesce(text, '');
DROP INDEX entries_unfiled;
CREATE INDEX entries_open ON entries (id) WHERE state != 'filed';

-- So do the messages of the outbox, and a question is linked to its approval.
ALTER TABLE outbox ADD COLUMN state TEXT NOT NULL DEFAULT 'queued';
ALTER TABLE outbox ADD COLUMN approval_id INTEGER;
UPDATE outbox SET
    state = CASE WHEN sent_at NOT NULL THEN 'sent' WHEN due_at IS NULL THEN 'failed' ELSE 'queued' END,
    due_at = coalesce(due_at, unixepoch()),
    approval_id = CASE WHEN buttons ->> '$[0][0][1]' LIKE 'answer %'
        THEN CAST(substr(buttons ->> '$[0][0][1]', 8) AS INTEGER) END;
DROP INDEX outbox_unsent;
CREATE INDEX outbox_unsent ON outbox (channel) WHERE state != 'sent';
CREATE INDEX outbox_by_approval ON outbox (approval_id) WHERE approval_id IS NOT NULL;

-- A row says which chat it belongs to, so that its table can be read alone.
ALTER TABLE inbox ADD COLUMN channel TEXT NOT NULL DEFAULT '';
ALTER TABLE inbox ADD COLUMN chat INTEGER NOT NULL DEFAULT 0;
UPDATE inbox SET
    (channel, chat) = (SELECT channel, chat FROM entries WHERE id = entry_id),
    message = iif(
        message ->> 'borrowed',
        json_set(json_remove(message, '$.borrowed'), '$.has_outside_text', json('true')),
        message
    );
CREATE INDEX inbox_by_chat ON inbox (channel, chat);

ALTER TABLE files ADD COLUMN channel TEXT NOT NULL DEFAULT '';
ALTER TABLE files ADD COLUMN chat INTEGER NOT NULL DEFAULT 0;
ALTER TABLE files RENAME COLUMN role TO kind;
UPDATE files SET
    (channel, chat) = (SELECT channel, chat FROM entries WHERE id = entry_id),
    fault = iif(fault = 'over_telegram_limit', 'over_download_limit', fault);

ALTER TABLE approvals ADD COLUMN channel TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN chat INTEGER NOT NULL DEFAULT 0;
UPDATE approvals SET (channel, chat) = (SELECT channel, chat FROM turns WHERE id = turn_id);

ALTER TABLE requests ADD COLUMN is_press INTEGER NOT NULL DEFAULT 0;
UPDATE requests SET
    is_press = key LIKE 'press:%',
    handler = iif(handler = channel, 'commands', handler);

UPDATE runs SET result = '' WHERE result IS NULL;
ALTER TABLE turns RENAME COLUMN gleaned TO auto_memory_run;

-- The journal says who made each change and, for an owner, from which chat. Until now the
-- changeset's name had to tell. A nightly pass was the agent's only while one of its turns ran.
ALTER TABLE journal ADD COLUMN author TEXT NOT NULL DEFAULT 'owner';
ALTER TABLE journal ADD COLUMN channel TEXT;
ALTER TABLE journal ADD COLUMN chat INTEGER;
WITH nights AS MATERIALIZED (
    SELECT nightly, opened_at, closed_at FROM runs JOIN turns ON turns.id = turn_id
    WHERE nightly NOT NULL
)
UPDATE journal SET author = CASE
    WHEN changeset GLOB 'turn:*' OR changeset GLOB 'job:*' THEN 'agent'
    WHEN changeset GLOB 'nightly:*' THEN iif(
        EXISTS (SELECT 1 FROM nights WHERE nightly = changeset AND at BETWEEN opened_at AND closed_at),
        'agent',
        'upkeep'
    )
    WHEN changeset GLOB 'tidy:*' OR changeset GLOB 'merge:*' THEN 'upkeep'
    WHEN changeset = 'starter' OR (changeset = 'capture' AND action = 'create') THEN 'template'
    ELSE 'owner'
END;
UPDATE journal SET (channel, chat) = (
    SELECT channel, chat FROM entries WHERE id = CAST(substr(key, 7) AS INTEGER)
) WHERE key GLOB 'entry:*';

-- A job names the chat that asked for it by channel and id, and so does a paired owner.
UPDATE jobs SET job = json_set(
    json_remove(job, '$.chat'),
    '$.asked_by', iif(job ->> 'chat', json_array('telegram', job ->> 'chat'), NULL)
) WHERE json_valid(job);
UPDATE runs SET job = json_set(
    json_remove(job, '$.chat'), '$.asked_by', json_array('telegram', job ->> 'chat')
) WHERE job ->> 'chat';
UPDATE journal SET before = CAST(json_set(
    CAST(before AS TEXT), '$.job.asked_by', json_array('telegram', CAST(before AS TEXT) ->> '$.job.chat')
) AS BLOB) WHERE iif(action = 'job', CAST(before AS TEXT) ->> '$.job.chat', NULL);
UPDATE journal SET after = CAST(json_set(
    CAST(after AS TEXT), '$.job.asked_by', json_array('telegram', CAST(after AS TEXT) ->> '$.job.chat')
) AS BLOB) WHERE iif(action = 'job', CAST(after AS TEXT) ->> '$.job.chat', NULL);
UPDATE facts SET value = (
    SELECT json_group_array(json_array('telegram', user.value)) FROM json_each(facts.value) user
) WHERE name = 'paired users';

-- Facts whose shape has changed.
UPDATE facts SET value = json_set(
    json_remove(value, '$.why'),
    '$.cause', iif(value ->> 'why' IN ('logged out', 'limited'), value ->> 'why', 'crashed'),
    '$.detail', iif(value ->> 'why' IN ('logged out', 'limited'), '', value ->> 'why')
) WHERE name = 'chat:pause';
UPDATE facts SET value = (
    SELECT json_group_array(json_array(each.value ->> 0, json_array(each.value ->> 1, each.value ->> 2)))
    FROM json_each(facts.value) each
) WHERE name = 'auto-memory';
UPDATE facts SET name = 'told:sync ' || substr(name, 11) WHERE name GLOB 'sync:told:*';
UPDATE facts SET name = 'told:sync question', value = json_array(value ->> '$')
WHERE name = 'sync:question';
DELETE FROM facts WHERE name IN ('extension faults', 'connection faults', 'chat:told of limit');

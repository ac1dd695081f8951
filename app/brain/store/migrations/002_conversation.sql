CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    channel TEXT NOT NULL,
    chat INTEGER NOT NULL,
    reply_to INTEGER,
    trust INTEGER NOT NULL,
    prompt TEXT NOT NULL,
    state TEXT NOT NULL,  -- typed, running, then answered, stopped or failed
    prompt_id TEXT,  -- Claude Code's name for the turn
    draft TEXT,  -- the reply so far
    activity TEXT,  -- what it is doing
    reply TEXT,
    opened_at REAL NOT NULL,
    closed_at REAL
);
CREATE UNIQUE INDEX turns_open ON turns (session) WHERE closed_at IS NULL;
CREATE INDEX turns_by_prompt ON turns (prompt_id);

-- What the agent was told, so that a retry or an edit can say what came of it.
CREATE TABLE turn_entries (
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (turn_id, entry_id, revision)
);
CREATE INDEX turn_entries_by_entry ON turn_entries (entry_id);

-- Slash commands and button presses. The key makes a second delivery harmless.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    channel TEXT NOT NULL,
    chat INTEGER NOT NULL,
    message_id INTEGER,
    name TEXT NOT NULL,
    argument TEXT NOT NULL,
    handler TEXT NOT NULL,  -- the bell of whoever carries it out
    received_at REAL NOT NULL,
    done INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX requests_waiting ON requests (handler) WHERE NOT done;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    chat INTEGER NOT NULL,
    reply_to INTEGER,
    turn_id INTEGER,
    text TEXT NOT NULL,
    buttons TEXT NOT NULL,
    folded INTEGER NOT NULL,
    file TEXT,
    parts_sent INTEGER NOT NULL DEFAULT 0,
    unconfirmed INTEGER NOT NULL DEFAULT 0,  -- sends of the next part whose outcome is unknown
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL,
    sent_at REAL,
    message_id INTEGER  -- of the last part sent
);
CREATE INDEX outbox_unsent ON outbox (channel) WHERE sent_at IS NULL;
CREATE INDEX outbox_by_turn ON outbox (turn_id) WHERE turn_id IS NOT NULL;
CREATE INDEX outbox_by_message ON outbox (message_id);

-- A choice put to the owner as buttons.
CREATE TABLE approvals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    options TEXT NOT NULL,
    takes_words INTEGER NOT NULL,
    answer TEXT  -- NULL while it is open; empty if it lapsed
);
CREATE INDEX approvals_by_turn ON approvals (turn_id);

-- What the owner pressed "Always" for.
CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    rule TEXT NOT NULL UNIQUE,
    at REAL NOT NULL
);

-- A dump of state.db as version 0.1 wrote it, in a scripted conversation. Never change it.
BEGIN TRANSACTION;
CREATE TABLE approvals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    options TEXT NOT NULL,
    takes_words INTEGER NOT NULL,
    answer TEXT  -- NULL while it is open; empty if it lapsed
);
INSERT INTO "approvals" VALUES(1,2,'{"allow": "Allow", "deny": "Deny", "always": "Always"}',0,'always');
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    chat INTEGER NOT NULL,
    sent_at REAL NOT NULL,
    received_at REAL NOT NULL,
    note TEXT NOT NULL,
    trust INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    written INTEGER NOT NULL DEFAULT 0,
    filed INTEGER NOT NULL DEFAULT 0,
    kind TEXT,  -- as last written
    text TEXT,  -- as last written
    failures INTEGER NOT NULL DEFAULT 0,
    excused INTEGER,  -- how many of those failures are put down to an outage
    due_at REAL  -- no turn before this; NULL waits for the owner's /retry
, reviewed INTEGER NOT NULL DEFAULT 0);
INSERT INTO "entries" VALUES(1,'telegram',1001,1798876915.0,1.79887691506054091458e+09,'daily/2027-01-02.md',1,3,3,3,'voice','![[attachments/2027-01-02/voice-090155.ogg]]

Dana is in for the pilot',0,NULL,1.79887691506054091458e+09,0);
INSERT INTO "entries" VALUES(2,'telegram',1001,1798876915.0,1.79887691602360892291e+09,'daily/2027-01-02.md',1,1,1,1,'text','date',0,NULL,1.79887691602360892291e+09,0);
INSERT INTO "entries" VALUES(3,'terminal',0,1.79887691887161040309e+09,1.79887691887300682066e+09,'daily/2027-01-02.md',1,1,1,0,'text','Still to be filed',0,NULL,1.79887691887300682066e+09,0);
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "facts" VALUES('chat:day','"2027-01-02"');
INSERT INTO "facts" VALUES('language','"en"');
INSERT INTO "facts" VALUES('chat:conversation','"9edcb549-dc48-4f43-9b0e-5015d7eb258b"');
INSERT INTO "facts" VALUES('chat:usage','{"tokens": 1020, "dollars": 0.0088, "windows": {}}');
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    role TEXT NOT NULL,  -- sent, text or page
    identity TEXT NOT NULL,  -- of the attachment or link that it stems from
    source TEXT NOT NULL,
    path TEXT NOT NULL UNIQUE COLLATE NOCASE,
    speech INTEGER NOT NULL DEFAULT 0,
    essential INTEGER NOT NULL DEFAULT 0,  -- without it the entry has nothing to say
    step TEXT,  -- what is left to do; NULL when nothing is
    transcript TEXT,
    shown_in INTEGER,  -- the row of the outbox that showed the transcript
    fault TEXT,  -- why it was set aside or given up
    failures INTEGER NOT NULL DEFAULT 0,
    due_at REAL
);
INSERT INTO "files" VALUES(1,1,1,'sent','file0','file0','attachments/2027-01-02/voice-090155.ogg',1,1,NULL,'Dana is in for the pilot',1,NULL,0,1.79887691506679201118e+09);
CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    rule TEXT NOT NULL UNIQUE,
    at REAL NOT NULL
);
INSERT INTO "grants" VALUES(1,'Bash: true',1798876916.33455);
CREATE TABLE health (
    day TEXT PRIMARY KEY,
    score REAL NOT NULL
) WITHOUT ROWID;
CREATE TABLE inbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    message_id INTEGER NOT NULL,
    album TEXT,
    message TEXT NOT NULL,
    raw TEXT
);
INSERT INTO "inbox" VALUES(1,'telegram:1001:1:1798876915',1,1,NULL,'{"origin":["telegram",1001],"id":1,"sent_at":1798876915.0,"kind":"voice","attachments":[{"source":"file0","identity":"file0","kind":"voice","suffix":".ogg","size":31,"speech":true}]}','{"message_id": 1, "date": 1798876915, "from": {"id": 1001, "is_bot": false, "first_name": "Owner", "language_code": "en"}, "chat": {"id": 1001, "type": "private"}, "voice": {"file_id": "file0", "file_unique_id": "file0", "file_size": 31, "duration": 3, "mime_type": "audio/ogg"}}');
INSERT INTO "inbox" VALUES(2,'telegram:1001:4:1798876915',2,4,NULL,'{"origin":["telegram",1001],"id":4,"sent_at":1798876915.0,"kind":"text","text":"date","length":4}','{"message_id": 4, "date": 1798876915, "from": {"id": 1001, "is_bot": false, "first_name": "Owner", "language_code": "en"}, "chat": {"id": 1001, "type": "private"}, "text": "date"}');
INSERT INTO "inbox" VALUES(3,'terminal:c665b4543d0c85777c00ae776c4c2e0cc4bfb15b76e64650b592046d4b3e7f69',3,0,NULL,'{"origin":["terminal",0],"id":0,"sent_at":1798876918.8716104,"kind":"text","text":"Still to be filed"}',NULL);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,  -- JSON: what it does, when, and for whom
    state TEXT NOT NULL,  -- active, paused or disabled
    next_run REAL,  -- NULL unless it is active, and for a one-shot whose run has begun
    failures INTEGER NOT NULL DEFAULT 0  -- in a row
);
INSERT INTO "jobs" VALUES(1,'{"kind":"say","text":"Call Dana","timing":{"zone":"Europe/Berlin","at":null,"every":null,"cron":"0 9 * * 1"},"context":"","notes":[],"chat":1001}','active',1799049600.0,0);
CREATE TABLE journal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    changeset TEXT NOT NULL,
    at REAL NOT NULL,
    action TEXT NOT NULL,
    path TEXT NOT NULL,
    target TEXT,  -- where a move or the trash put it
    key TEXT,  -- names a daily entry, so that it is written once and can be found again
    before BLOB,
    after BLOB,
    undone INTEGER NOT NULL DEFAULT 0,
    pending TEXT  -- a file that is about to be renamed; NULL once the change is known to be made
);
INSERT INTO "journal" VALUES(8,'capture',1.79887691509672880177e+09,'entry','daily/2027-01-02.md',NULL,'entry:1',NULL,X'0A23232030393A3031205B766F6963655D0A215B5B6174746163686D656E74732F323032372D30312D30322F766F6963652D3039303135352E6F67675D5D0A',0,NULL);
INSERT INTO "journal" VALUES(9,'capture',1.7988769151351051331e+09,'attach','attachments/2027-01-02/voice-090155.ogg',NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO "journal" VALUES(10,'capture',1.79887691538533782964e+09,'entry','daily/2027-01-02.md',NULL,'entry:1',X'0A23232030393A3031205B766F6963655D0A215B5B6174746163686D656E74732F323032372D30312D30322F766F6963652D3039303135352E6F67675D5D0A',X'0A23232030393A3031205B766F6963655D0A215B5B6174746163686D656E74732F323032372D30312D30322F766F6963652D3039303135352E6F67675D5D0A0A44616E6120697320696E20666F72207468652070696C6F740A',0,NULL);
INSERT INTO "journal" VALUES(11,'turn:1',1.7988769157091186047e+09,'create','Dana.md',NULL,NULL,NULL,X'496E207468652070696C6F742E0A',0,NULL);
INSERT INTO "journal" VALUES(12,'turn:1',1.79887691579969429965e+09,'job','1',NULL,NULL,NULL,X'7B226964223A312C226A6F62223A7B226B696E64223A22736179222C2274657874223A2243616C6C2044616E61222C2274696D696E67223A7B227A6F6E65223A224575726F70652F4265726C696E222C226174223A6E756C6C2C226576657279223A6E756C6C2C2263726F6E223A22302039202A202A2031227D2C22636F6E74657874223A22222C226E6F746573223A5B5D2C2263686174223A313030317D2C227374617465223A22616374697665222C226E6578745F72756E223A313739393034393630302E307D',0,NULL);
INSERT INTO "journal" VALUES(13,'capture',1.79887691604215598103e+09,'entry','daily/2027-01-02.md',NULL,'entry:2',NULL,X'0A23232030393A3031205B746578745D0A646174650A',0,NULL);
INSERT INTO "journal" VALUES(14,'capture',1.79887691888341212272e+09,'entry','daily/2027-01-02.md',NULL,'entry:3',NULL,X'0A23232030393A3031205B746578745D0A5374696C6C20746F2062652066696C65640A',0,NULL);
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
INSERT INTO "outbox" VALUES(1,'telegram',1001,1,NULL,'Dana is in for the pilot','[]',1,NULL,1,0,0,1.79887691534721374511e+09,1.79887691538775181766e+09,2);
INSERT INTO "outbox" VALUES(2,'telegram',1001,1,1,'Filed.

⏰ Reminder 1 `Call Dana`: Monday 2027-01-04 09:00 (Europe/Berlin); repeats by `0 9 * * 1`
🆕 Created `Dana.md`','[[["Undo", "undo turn:1"]]]',0,NULL,1,0,0,1.79887691595737051961e+09,1.79887691600152134895e+09,3);
INSERT INTO "outbox" VALUES(3,'telegram',1001,4,NULL,'May I run this?
`Bash`
`command`:
```
true
```
“Always” covers only `Bash: true`','[[["Allow", "answer 1 0"], ["Deny", "answer 1 1"], ["Always", "answer 1 2"]]]',0,NULL,1,0,0,1.79887691629296231268e+09,1.7988769163135106563e+09,5);
INSERT INTO "outbox" VALUES(4,'telegram',1001,4,2,'Ran.','[]',0,NULL,1,0,0,1.79887691655177640913e+09,1.79887691657653474809e+09,7);
INSERT INTO "outbox" VALUES(5,'telegram',1001,8,NULL,'Ready.
2 entries today
Waiting to be filed: 0
Model: sonnet','[]',0,NULL,1,0,0,1.79887691658211517327e+09,1.79887691660976600641e+09,9);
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
, failed INTEGER NOT NULL DEFAULT 0);
INSERT INTO "requests" VALUES(1,'press:press6','telegram',1001,5,'answer','1 2','telegram',1.79887691632105422017e+09,1,0);
INSERT INTO "requests" VALUES(2,'telegram:1001:8:1798876916','telegram',1001,8,'status','','telegram',1.79887691656881403921e+09,1,0);
CREATE TABLE reviewed_lines (
    note TEXT NOT NULL,
    digest TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (note, digest)
) WITHOUT ROWID;
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job_id INTEGER,  -- outlives the job, so that a delivered reminder can be snoozed
    job TEXT NOT NULL,  -- as it was then
    kind TEXT NOT NULL,
    state TEXT NOT NULL,  -- waiting, running, then done, failed or held
    scheduled_at REAL NOT NULL,
    due_at REAL NOT NULL,
    late INTEGER NOT NULL DEFAULT 0,
    trust INTEGER NOT NULL,
    nightly TEXT,  -- the changeset of the nightly pass that it is part of
    turn_id INTEGER,
    result TEXT  -- the reply, why it failed, or the button that was pressed
);
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    call TEXT,  -- NULL for the model's own words
    text TEXT NOT NULL
);
CREATE TABLE touches (
    path TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    at REAL NOT NULL
) WITHOUT ROWID;
INSERT INTO "touches" VALUES('Dana.md',1,1.7988769157111968994e+09);
CREATE TABLE turn_entries (
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (turn_id, entry_id, revision)
);
INSERT INTO "turn_entries" VALUES(1,1,3,'![[attachments/2027-01-02/voice-090155.ogg]]

Dana is in for the pilot');
INSERT INTO "turn_entries" VALUES(2,2,1,'date');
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
, conversation TEXT, gleaned INTEGER NOT NULL DEFAULT 0);
INSERT INTO "turns" VALUES(1,'chat','telegram',1001,1,1,'[Sat 2027-01-02 09:01 voice] ![[attachments/2027-01-02/voice-090155.ogg]]

Dana is in for the pilot','answered','8ba4cdc3-716e-43e4-9c59-9c72ce8b165d',NULL,NULL,'Filed.',1.79887691541396784779e+09,1.79887691595261669163e+09,'9edcb549-dc48-4f43-9b0e-5015d7eb258b',0);
INSERT INTO "turns" VALUES(2,'chat','telegram',1001,4,1,'[Sat 2027-01-02 09:01 text] date','answered','bcf93c84-97df-4c37-a187-c2bd6e3c5a39',NULL,NULL,'Ran.',1.79887691605668115614e+09,1.79887691655156517034e+09,'9edcb549-dc48-4f43-9b0e-5015d7eb258b',0);
CREATE INDEX entries_unwritten ON entries (id) WHERE written < revision;
CREATE INDEX entries_unfiled ON entries (id) WHERE filed < revision;
CREATE INDEX inbox_by_entry ON inbox (entry_id);
CREATE INDEX inbox_by_message ON inbox (message_id);
CREATE INDEX inbox_by_album ON inbox (album) WHERE album IS NOT NULL;
CREATE INDEX files_by_entry ON files (entry_id);
CREATE INDEX files_unfinished ON files (step, due_at) WHERE step IS NOT NULL;
CREATE INDEX files_by_showing ON files (shown_in) WHERE shown_in IS NOT NULL;
CREATE UNIQUE INDEX turns_open ON turns (session) WHERE closed_at IS NULL;
CREATE INDEX turns_by_prompt ON turns (prompt_id);
CREATE INDEX turn_entries_by_entry ON turn_entries (entry_id);
CREATE INDEX requests_waiting ON requests (handler) WHERE NOT done;
CREATE INDEX outbox_unsent ON outbox (channel) WHERE sent_at IS NULL;
CREATE INDEX outbox_by_turn ON outbox (turn_id) WHERE turn_id IS NOT NULL;
CREATE INDEX outbox_by_message ON outbox (message_id);
CREATE INDEX approvals_by_turn ON approvals (turn_id);
CREATE INDEX journal_by_changeset ON journal (changeset);
CREATE INDEX journal_by_key ON journal (key) WHERE key IS NOT NULL;
CREATE INDEX journal_pending ON journal (id) WHERE pending IS NOT NULL;
CREATE INDEX journal_moves ON journal (path) WHERE target IS NOT NULL;
CREATE INDEX journal_of_path ON journal (path);
CREATE INDEX jobs_by_time ON jobs (next_run);
CREATE INDEX runs_open ON runs (kind, due_at) WHERE state IN ('waiting', 'running');
CREATE INDEX runs_by_job ON runs (job_id);
CREATE INDEX runs_by_turn ON runs (turn_id) WHERE turn_id IS NOT NULL;
CREATE INDEX entries_unreviewed ON entries (id) WHERE reviewed < revision;
CREATE INDEX turns_by_conversation ON turns (conversation);
CREATE INDEX steps_by_turn ON steps (turn_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('journal',14);
INSERT INTO "sqlite_sequence" VALUES('entries',3);
INSERT INTO "sqlite_sequence" VALUES('inbox',3);
INSERT INTO "sqlite_sequence" VALUES('files',1);
INSERT INTO "sqlite_sequence" VALUES('outbox',5);
INSERT INTO "sqlite_sequence" VALUES('turns',2);
INSERT INTO "sqlite_sequence" VALUES('jobs',1);
INSERT INTO "sqlite_sequence" VALUES('approvals',1);
INSERT INTO "sqlite_sequence" VALUES('requests',2);
INSERT INTO "sqlite_sequence" VALUES('grants',1);
COMMIT;
PRAGMA user_version = 6;

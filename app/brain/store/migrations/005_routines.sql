CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,  -- JSON: what it does, when, and for whom
    state TEXT NOT NULL,  -- active, paused or disabled
    next_run REAL,  -- NULL unless it is active, and for a one-shot whose run has begun
    failures INTEGER NOT NULL DEFAULT 0  -- in a row
);
CREATE INDEX jobs_by_time ON jobs (next_run);

-- One firing of a job or, without `job_id`, a prompt that another unit waits on.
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
CREATE INDEX runs_open ON runs (kind, due_at) WHERE state IN ('waiting', 'running');
CREATE INDEX runs_by_job ON runs (job_id);
CREATE INDEX runs_by_turn ON runs (turn_id) WHERE turn_id IS NOT NULL;

-- The revision that the nightly pass has caught up with.
ALTER TABLE entries ADD COLUMN reviewed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX entries_unreviewed ON entries (id) WHERE reviewed < revision;

-- Lines that the owner typed into a daily note, once the nightly pass has been through them.
CREATE TABLE reviewed_lines (
    note TEXT NOT NULL,
    digest TEXT NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (note, digest)
) WITHOUT ROWID;

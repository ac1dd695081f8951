-- An "Always" holds only for the person who pressed it. Those from before are the admin's.
CREATE TABLE personal_grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person TEXT NOT NULL DEFAULT '',
    rule TEXT NOT NULL,
    at REAL NOT NULL,
    UNIQUE (person, rule)
);

-- The numbering goes on, so that an old Revoke button cannot hit a new grant.
INSERT INTO sqlite_sequence SELECT 'personal_grants', seq FROM sqlite_sequence WHERE name = 'grants';
INSERT INTO personal_grants (id, rule, at) SELECT id, rule, at FROM grants;
DROP TABLE grants;
ALTER TABLE personal_grants RENAME TO grants;

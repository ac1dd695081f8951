-- Until now a reminder needed no answer, so those of earlier days do not come back as overdue.
INSERT INTO facts
SELECT 'runs:need no answer', max(id) FROM runs
WHERE state = 'done' AND due_at < strftime('%s', 'now') - 86400
GROUP BY state;

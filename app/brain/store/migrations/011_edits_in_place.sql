-- The channel's id of the message that this one takes the place of, such as a note's last page.
ALTER TABLE outbox ADD COLUMN replaces INTEGER;

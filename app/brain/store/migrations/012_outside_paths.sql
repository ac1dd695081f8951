-- Each query asks which notes the agent has written at the word of outside text.
CREATE INDEX journal_outside ON journal (path) WHERE author = 'outside';

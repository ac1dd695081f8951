"""A note as it is read in a chat: plain Markdown, in pages, with buttons for its links."""

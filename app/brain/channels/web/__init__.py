"""The web app: a channel with a chat, and pages that show what the commands and views know."""

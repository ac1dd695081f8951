"""The web app as a channel: what a browser or a token sends, and the chat that it is shown."""

"""One module for each command. It holds `command`, and imports what that needs when it runs."""

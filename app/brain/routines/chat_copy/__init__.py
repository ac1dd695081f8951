"""The encrypted copy of the notes that a server keeps in the admin's own chat."""

"""The owner's project folders, and searching them together with the notes."""

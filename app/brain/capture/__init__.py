"""From a message to an entry in the daily note. Nothing here needs the model."""

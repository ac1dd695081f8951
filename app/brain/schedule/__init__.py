"""Jobs: when each is next due, and how they and their runs are kept."""

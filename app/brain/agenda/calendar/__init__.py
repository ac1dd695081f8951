"""The owner's ICS feeds: fetched in the background, and read from a cache."""

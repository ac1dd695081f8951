"""Second Brain: you talk; it files."""

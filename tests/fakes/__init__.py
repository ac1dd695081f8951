"""The three outside services, as loopback servers. Standard library only, to run in guests."""

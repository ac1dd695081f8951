"""The three outside services, as loopback servers. Standard library only: they run in guests too."""

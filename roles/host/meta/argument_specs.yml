---
argument_specs:
  main:
    short_description: Debian's packages, the two users and their folders
    options:
      host_extra_packages:
        description: Further Debian packages, such as those that an MCP server needs.
        type: list
        elements: str
        default: []

---
argument_specs:
  main:
    short_description: Checks the host; its packages, the two users and their folders
    options:
      host_extra_packages:
        description: Further apt packages, such as those that an MCP server needs.
        type: list
        elements: str
        default: []

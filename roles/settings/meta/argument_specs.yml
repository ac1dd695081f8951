---
argument_specs:
  main:
    short_description: Writes the variables of the role `brain` as settings and credentials
    options: {}

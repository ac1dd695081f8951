---
argument_specs:
  main:
    short_description: Introduces the running bot to its owner
    options: {}

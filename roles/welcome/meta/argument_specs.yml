---
argument_specs:
  main:
    short_description: Introduces the running bot to its owner
    options:
      welcome_doctor:
        description: Whether a deploy that restarted something ends with the doctor's report.
        type: bool
        default: true

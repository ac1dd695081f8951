---
argument_specs:
  main:
    short_description: Installs a release beside the one that runs, without switching to it
    options:
      release_wheel:
        description: A wheel on the controller to install, in place of one built from the checkout.
        default: ""

---
name: CI
"on": [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      # As root, because the molecule guest boots its own systemd.
      - run: sudo env CI=true bash .ci/run

---
name: CI
"on":
  push: {branches: [main]}
  pull_request:
permissions:
  contents: read
concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0  # One proof upgrades from the first release.
      # As root, because the molecule guest boots its own systemd.
      - run: sudo env CI=true bash .ci/run

  ubuntu-server:
    strategy:
      fail-fast: false
      matrix: {runner: [ubuntu-24.04, ubuntu-24.04-arm]}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false, fetch-depth: 0}
      - run: sudo env CI=true make molecule UBUNTU=24.04

  mac-controller:
    runs-on: macos-15
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with: {persist-credentials: false}
      # With the system's old Python. No host is named, so the controller's own check must answer.
      - run: |
          printf 'brains: {hosts: {brain: {brain_timezone: UTC}}}\n' >inventory/hosts.yml
          PATH=/usr/bin:/bin make deploy 2>&1 | tee output.txt || true
          grep -q 'brain_telegram_bot_token is not set' output.txt

name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: ${{ runner.temp }}/bin/micromamba
          init-shell: none
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Install what only root can
        # The tests mount a small disk in a user namespace, which Ubuntu forbids by default.
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq --yes --no-install-recommends wine wine64 qemu-user valgrind
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: PATH="$RUNNER_TEMP/bin:$PATH" .ci/run

  native:
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      # The tests compare bytes.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo test --workspace --no-fail-fast
      - run: cargo xtask portable
        if: ${{ !cancelled() }}

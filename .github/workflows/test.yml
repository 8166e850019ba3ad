name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # The runner has Chrome, and Ubuntu's Chromium is a snap.
      - run: echo "CHROMIUM=$(command -v google-chrome)" >>"$GITHUB_ENV"
      # The tests draw on Mesa's software adapters on Linux, on WARP on Windows, and on Metal on macOS.
      - run: .ci/run

name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  site:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/web
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  publish:
    needs: site
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    outputs:
      address: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4

  build:
    # The binaries' links begin with the site's address. Without a site, they are built all the same.
    needs: publish
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux binary needs a glibc as new as the one it was linked with, so this is an older Ubuntu.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, binary: shadowlab }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: shadowlab.exe }
          - { os: macos-latest, target: aarch64-apple-darwin, binary: shadowlab }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
      SHADOWLAB_SITE: ${{ needs.publish.outputs.address }}
      # So that Windows needs no Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: cargo build --release --locked --target "$TARGET"
      - name: See that it starts
        run: '"target/$TARGET/release/$BINARY" info garden'
      # An artifact does not keep a file's permission to run, and a tar archive does.
      - name: Pack it with its licences
        run: tar -czf "shadowlab-$TARGET.tar.gz" README.md LICENSE-APACHE LICENSE-MIT -C "target/$TARGET/release" "$BINARY"
      - uses: actions/upload-artifact@v4
        with:
          name: shadowlab-${{ matrix.target }}
          path: shadowlab-${{ matrix.target }}.tar.gz
          if-no-files-found: error

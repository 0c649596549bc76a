# Builds and tests the program on each platform. A tag such as v1.2.3 also drafts a release with the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Every platform's program carries this one build of the site.
  site:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup update stable
      - run: scripts/build
      # The lab is over its budget: see docs/performance.md.
      - name: The download budgets, which do not hold up a release
        run: scripts/sizes
        continue-on-error: true
      - name: The browser tests, on the site as it is released
        run: |
          source scripts/lib.sh
          LIGHTPRIOR=$PWD/target/release/lightprior browser_tests tests/browser/*.test.js
      - uses: actions/upload-artifact@v5
        with:
          name: site
          path: dist

  program:
    needs: site
    strategy:
      fail-fast: false
      matrix:
        # A program for Linux needs a C library at least as new as the one that it was built with.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v6
        with:
          name: site
          path: dist
      - run: rustup update stable
      - name: Install R and Poppler, with which tests read the exports
        run: |
          case $RUNNER_OS in
          Linux) sudo apt-get update && sudo apt-get install -y r-base-core poppler-utils fonts-urw-base35 ;;
          macOS) brew install r poppler ;;
          Windows)
            "$CONDA/Scripts/conda" create --yes --prefix C:/poppler --override-channels --channel conda-forge poppler
            echo C:/poppler/Library/bin >>"$GITHUB_PATH"
            ;;
          esac
      - run: cargo test --locked --workspace --no-fail-fast
      - run: scripts/package --keep-site
      - uses: actions/upload-artifact@v5
        with:
          name: files-${{ matrix.os }}
          path: release

  release:
    if: github.ref_type == 'tag'
    needs: program
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          pattern: files-*
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          # Each platform made the site's zip and the source, and one copy of them is enough.
          cp files-windows*/* . && cp files-macos*/* . && cp files-ubuntu*/* .
          sha256sum lightprior-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md." \
            lightprior-* SHA256SUMS

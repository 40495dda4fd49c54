name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - run: cargo test --locked
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { script: deb, os: ubuntu-24.04, files: target/*.deb }
          - { script: windows, os: ubuntu-24.04, files: target/windows/runorder-* }
          - { script: macos, os: macos-26, files: target/runorder-*.zip }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - run: .ci/${{ matrix.script }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.script }}
          path: ${{ matrix.files }}
          if-no-files-found: error
  publish:
    if: github.ref_type == 'tag'
    needs: [test, package]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --notes "" ./runorder*
        env:
          GH_TOKEN: ${{ github.token }}

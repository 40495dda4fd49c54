name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo test --locked
      - run: cargo build --release --locked ${{ runner.os == 'Windows' && '--features launcher' || '' }}
      - if: runner.os == 'Linux'
        run: .ci/deb
      - run: |
          mkdir runorder
          cp -r README.md docs LICENSE-* assets/fonts/*LICENSE* runorder
          find target/release -maxdepth 1 -type f \( -name runorder -o -name 'runorder*.exe' \) -exec cp {} runorder \;
          find target -maxdepth 1 -type f -name '*.deb' -exec cp {} runorder \;
          tar -czf "runorder-$RUNNER_OS.tar.gz" runorder
      - uses: actions/upload-artifact@v4
        with:
          name: runorder-${{ runner.os }}
          path: runorder-*.tar.gz

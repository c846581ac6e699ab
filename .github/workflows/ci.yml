name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    # The tests install Debian's packages, and --init reaps the agents that they orphan.
    container:
      image: node:20-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - run: npm run test:platforms
      - run: npm run test:package

  # Builds with each system's own compiler, and runs the tests that need no X server.
  native:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-15
            doctest: brew install doctest
            core_tests: build/core_tests
          - os: windows-2025
            doctest: |
              vcpkg install doctest:x64-windows
              echo "CMAKE_PREFIX_PATH=$VCPKG_INSTALLATION_ROOT/installed/x64-windows" >> "$GITHUB_ENV"
            core_tests: build/Release/core_tests.exe
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: ${{ matrix.doctest }}
      - run: node scripts/setup.mjs test
      - run: ${{ matrix.core_tests }}
      - run: npx vitest run test/{recognizer,screen,turn-machine,jsonc-document}.test.ts

  pack:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container: node:20-bookworm
    env:
      FLICKMUX_TARGETS: linux-x64 linux-arm64 win32-x64 darwin-arm64
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
      # `npm pack` itself fetches the compilers for Linux, which build for glibc 2.28.
      - name: Install the cross-compilers
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends g++-mingw-w64-x86-64-posix
          micromamba create --yes --prefix "$HOME/zig" --override-channels --channel conda-forge zig=0.15
          ln -s "$HOME/zig/bin/zig" /usr/local/bin/zig
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: flickmux-*.tgz

  install:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        npm: [10, 12]
        include:
          # These have glibc 2.28.
          - { os: ubuntu-24.04, npm: 11, container: "node:20-buster" }
          - { os: ubuntu-24.04-arm, npm: 11, container: "node:20-buster" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          name: tarball
      - run: npm install --global npm@${{ matrix.npm }}
      - run: npm install --global ./flickmux-*.tgz
      - run: test/package/smoke.sh
        env:
          FLICKMUX_HOME: ${{ runner.temp }}/flickmux

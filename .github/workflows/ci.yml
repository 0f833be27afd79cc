name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  ORT_DISABLE_TELEMETRY: "1"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os != 'Windows'
      - run: npm ci
      - run: npm test
        env:
          # These runners have no Vulkan driver, and the debian job covers WebGPU.
          CI: "false"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: screenshots-${{ matrix.os }}
          path: out/screenshots

  debian:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - run: npm ci
      - run: npm run package:all
      - run: npm pack --pack-destination out/packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: out/packages

# Builds and checks the downloads. A tag such as v2.0.0 also puts them in a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:  # a Linux bundle runs on its builder's glibc or newer
          - {os: ubuntu-22.04, program: dist/spriteloom/spriteloom, python: build/venv/bin/python}
          - {os: ubuntu-22.04-arm, program: dist/spriteloom/spriteloom, python: build/venv/bin/python}
          - {os: windows-latest, program: dist/spriteloom/spriteloom.exe, python: build/venv/Scripts/python.exe}
          - {os: macos-latest, program: dist/Spriteloom.app/Contents/MacOS/spriteloom, python: build/venv/bin/python}
          - {os: macos-15-intel, program: dist/Spriteloom.app/Contents/MacOS/spriteloom, python: build/venv/bin/python}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install an X server and Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          python -c 'import run; print(*(run.QT_LIBRARIES | run.X11_LIBRARIES).values())' |
            xargs sudo apt-get install -y xvfb fonts-dejavu-core
      - run: python run.py bundle --pack
      - run: ${{ matrix.python }} .ci/check_install.py ${{ matrix.program }} --bundle
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/spriteloom-*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: bundle
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --title "Spriteloom ${GITHUB_REF_NAME#v}" spriteloom-*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

name: wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - run: make test

  # The module is the same on every platform, so it is built once, for the wheels and the sdist.
  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: make web
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: python/wingbeat/_web
      - uses: actions/upload-artifact@v4
        with:
          name: javascript
          path: build/web/wingbeat.tgz

  # One abi3 wheel for each platform serves Python 3.11 and later.
  wheel:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        include:
          - os: macos-latest
            target: universal2-apple-darwin
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: python/wingbeat/_web
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          args: --release --locked --out dist
          manylinux: auto
      - name: Play each game from the wheel
        shell: bash
        run: |
          pip install dist/*.whl
          for game in ducks seeds flockers; do wingbeat simulate "$game" --games 10000; done
          wingbeat play ducks --html ducks.html
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist

  sdist:
    needs: web
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: python/wingbeat/_web
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist

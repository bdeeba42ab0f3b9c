name: Linux

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The suites name Debian 12's packages, and rely on its versions of Wine and the compositors.
    container:
      image: node:20-bookworm
      # The tests of sandboxes make namespaces and network devices.
      options: --init --shm-size=1g --privileged
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install micromamba, which fetches Windows Node and the mingw headers
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

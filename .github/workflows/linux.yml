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

  image:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Let bubblewrap and Chromium make user namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Build the image on its default base, and test its entry point
        run: sudo env "PATH=$PATH" CI=1 IMAGE_BASE=node:22-bookworm-slim npm run test:image

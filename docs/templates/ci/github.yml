name: rally-lint
on:
  pull_request:
  merge_group:
  push:
    branches: ["{{BRANCHES}}"]
permissions:
  contents: read
jobs:
  rally-lint:
    runs-on: ubuntu-latest
    env:
      RALLY_LINT_SOURCE: ${{ vars.RALLY_LINT_SOURCE }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: pipx install "git+{{SOURCE}}"
      - run: rally-lint check --format github

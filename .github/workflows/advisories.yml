name: Advisories

on:
  schedule:
    - cron: "17 4 * * 1"
  pull_request:
    paths: [Cargo.lock]

permissions:
  contents: read

jobs:
  advisories:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.100 --profile minimal && rustup default 1.100
      - run: cargo install --locked --debug cargo-deny
      - run: cargo deny --locked check advisories

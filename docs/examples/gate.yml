# Copy to .github/workflows/. It expects retrystorm among the devDependencies, and scenarios in scenarios/.
name: retry gate

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - name: Hold the scenarios to their expect lines and to the baseline
        run: >-
          npx --no retrystorm check scenarios/
          --baseline retry-baseline.json
          --markdown "$GITHUB_STEP_SUMMARY" --junit junit.xml --html check.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: retry-check
          path: |
            junit.xml
            check.html

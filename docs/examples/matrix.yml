# Copy to .github/workflows/. The same gate on 200 seeds, split across the jobs of a matrix.
name: retry gate, sharded

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      # A sweep splits in the same way: retrystorm sweep FILE --vary ... --shard "$SHARD/$SHARDS"
      - run: npx --no retrystorm check scenarios/ --seeds 200 --shard "$SHARD/$SHARDS" > "shard-$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    # A skipped job counts as a pass, so this one runs even after a shard has failed, and refuses the gap.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: npm ci
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      # Save this baseline with --seeds 200 too.
      - run: npx --no retrystorm merge shards/*.json --baseline retry-baseline-200.json --markdown "$GITHUB_STEP_SUMMARY"

# Commits the overlays after each merge, and every hour, when it also takes new chart versions.
name: berth publish

on:
  push:
    branches: [main]
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: berth-publish
  cancel-in-progress: false

jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          ref: main
          persist-credentials: false
      - uses: ./.github/actions/setup-berth
        with:
          repository: ${{ vars.BERTH_REPOSITORY }}
          ref: ${{ vars.BERTH_REF }}
      # Without the downloads: a fork's pull request can read this cache, and a chart may be private.
      - uses: actions/cache@v6
        with:
          path: ~/.cache/berth/renders
          key: berth-renders-${{ github.sha }}
          restore-keys: berth-renders-
      - name: Publish
        env:
          BERTH_GIT_TOKEN: ${{ secrets.BERTH_GIT_TOKEN || github.token }}
        run: |
          if [ "$GITHUB_EVENT_NAME" = push ]; then
            berth publish --push
          else
            berth publish --push --update-charts
          fi

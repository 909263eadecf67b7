# Checks a pull request's policies, and says what it does to placement.
name: berth check

on: pull_request

env:
  # "true" if authors run `berth compile` and commit the overlays in the pull request.
  # "false" if berth-publish.yml commits them after the merge.
  OVERLAYS_IN_PULL_REQUEST: "false"

permissions:
  contents: read
  pull-requests: write # the comment
  security-events: write # the SARIF upload
  actions: read # the SARIF upload, in a private repository

concurrency:
  group: berth-check-${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # HEAD is the trial merge, and its first parent is the target branch
          persist-credentials: false
      - uses: ./.github/actions/setup-berth
        id: setup
        with:
          repository: ${{ vars.BERTH_REPOSITORY }}
          ref: ${{ vars.BERTH_REF }}
      # Only berth-publish.yml saves renders, so that a pull request cannot plant one.
      - uses: actions/cache/restore@v6
        with:
          path: ~/.cache/berth/renders
          key: berth-renders-${{ github.event.pull_request.base.sha }}
          restore-keys: berth-renders-

      - name: Check the policies and the overlays
        if: env.OVERLAYS_IN_PULL_REQUEST == 'true'
        run: berth check --format github
      - name: Check the policies
        if: env.OVERLAYS_IN_PULL_REQUEST != 'true'
        run: berth check --ignore-stale --format github

      - name: Describe the change
        if: ${{ !cancelled() && steps.setup.outcome == 'success' }}
        id: describe
        run: |
          # Without this, the comment would go on describing an earlier commit.
          berth diff --from HEAD^1 --format markdown >"$RUNNER_TEMP/change.md" ||
            echo "berth cannot describe this change. See the job's log." >"$RUNNER_TEMP/change.md"
          cat "$RUNNER_TEMP/change.md" >>"$GITHUB_STEP_SUMMARY"
      - name: Keep one comment up to date
        # A fork's token cannot comment, so its pull request has the step summary alone.
        if: >-
          !cancelled() && steps.describe.outcome == 'success' &&
          github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARK: <!-- berth diff -->
        run: |
          issues=repos/$GITHUB_REPOSITORY/issues
          ids=$(gh api --paginate "$issues/$NUMBER/comments" --jq \
            '.[] | select(.user.login == "github-actions[bot]" and (.body | startswith(env.MARK))) | .id')
          if [ -n "$ids" ]; then
            request=(--method PATCH "$issues/comments/${ids%%$'\n'*}")
          else
            request=(--method POST "$issues/$NUMBER/comments")
          fi
          { echo "$MARK"; cat "$RUNNER_TEMP/change.md"; } | gh api --silent "${request[@]}" --field body=@-

      - name: Write SARIF
        # A private repository has code scanning only under a licence, so there it is opt-in.
        if: >-
          !cancelled() && steps.setup.outcome == 'success' &&
          (!github.event.repository.private || vars.BERTH_CODE_SCANNING == 'true')
        id: sarif
        # Status 1 means findings, which the check above has already failed on.
        run: berth check --ignore-stale --format sarif >"$RUNNER_TEMP/berth.sarif" || [ $? -eq 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.sarif.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/berth.sarif
          category: berth

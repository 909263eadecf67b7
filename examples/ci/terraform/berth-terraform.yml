# Checks that a pull request's change to the node pools strands no workload.
# It expects berth's project at the top of the repository, and .github/actions/setup-berth.
name: berth against the plan

on:
  pull_request:
    paths: ["terraform/**"]

env:
  TERRAFORM_FOLDER: terraform
  BERTH_REGION: production # the Region of the cluster that this folder defines

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup-berth
        with:
          repository: ${{ vars.BERTH_REPOSITORY }}
          ref: ${{ vars.BERTH_REF }}
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper copies what Terraform prints into the step's outputs

      # Sign in to your cloud and your state's backend here. Reading is enough.

      - name: Check the plan
        run: |
          # A plan holds secrets in clear, so it goes to berth alone and is not kept.
          plan=$RUNNER_TEMP/pools.tfplan
          trap 'rm -f "$plan"' EXIT
          terraform -chdir="$TERRAFORM_FOLDER" init -input=false
          terraform -chdir="$TERRAFORM_FOLDER" plan -input=false -lock=false -out="$plan"
          terraform -chdir="$TERRAFORM_FOLDER" show -json "$plan" |
            berth check --region "$BERTH_REGION" --against - --ignore-stale --format github

name: Set up berth
description: Builds berth from its source and puts it and Helm on PATH.
inputs:
  repository:
    description: The URL to fetch berth's source from.
    required: true
  ref:
    description: The commit or tag to build.
    required: true
runs:
  using: composite
  steps:
    - uses: actions/setup-java@v6
      with:
        distribution: temurin
        java-version: "17"
    - uses: azure/setup-helm@v4
      with:
        version: v4.2.0
    - name: Fetch the source
      id: source
      shell: bash
      env:
        REPOSITORY: ${{ inputs.repository }}
        REF: ${{ inputs.ref }}
      run: |
        git init --quiet "$RUNNER_TEMP/berth-source"
        cd "$RUNNER_TEMP/berth-source"
        git fetch --quiet --depth 1 -- \
          "${REPOSITORY:?Set the variable BERTH_REPOSITORY}" "${REF:?Set the variable BERTH_REF}"
        git checkout --quiet FETCH_HEAD
        echo "commit=$(git rev-parse HEAD)" >>"$GITHUB_OUTPUT"
    - uses: actions/cache@v6
      id: cache
      with:
        path: ${{ runner.temp }}/berth
        key: berth-${{ steps.source.outputs.commit }}
    - name: Build
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$RUNNER_TEMP/berth-source"
        mvn -B -q -Dmaven.test.skip package
        mkdir "$RUNNER_TEMP/berth"
        tar -xzf target/berth-*.tar.gz --strip-components 1 -C "$RUNNER_TEMP/berth"
    - name: Add to PATH
      shell: bash
      run: echo "$RUNNER_TEMP/berth/bin" >>"$GITHUB_PATH"

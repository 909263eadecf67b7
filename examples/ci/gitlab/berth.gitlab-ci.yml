# Include this from .gitlab-ci.yml, and set two CI/CD variables:
#   BERTH_IMAGE      the image built from examples/ci/Dockerfile
#   BERTH_GIT_TOKEN  a project access token with write_repository; masked and protected

.berth:
  image:
    name: $BERTH_IMAGE
    entrypoint: [""]
  timeout: 15m

berth-check:
  extends: .berth
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # so that the commit that the change starts from is there
    XDG_CACHE_HOME: /tmp/cache
  cache:
    key: berth-renders-$CI_MERGE_REQUEST_IID
    paths: [.berth-renders]
    when: always
  script:
    # GitLab caches only paths in the checkout, where a commit could plant a render too.
    - |
      if [ -z "$(git ls-files .berth-renders)" ]; then
        mkdir -p .berth-renders "$XDG_CACHE_HOME/berth"
        chmod 700 .berth-renders || true
        ln -sfn "$PWD/.berth-renders" "$XDG_CACHE_HOME/berth/renders"
      fi
    # Drop --ignore-stale if authors commit the overlays in the merge request.
    - berth check --ignore-stale
    - berth diff --from "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format markdown >placement.md
    - cat placement.md
  artifacts:
    expose_as: Placement changes
    paths: [placement.md]

berth-publish:
  extends: .berth
  stage: deploy
  rules:
    # After each merge, and in the branch's pipeline schedules.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: berth-publish
  # Any pipeline that a Maintainer starts, a fork's too, could write to a cache of this job.
  cache: []
  script:
    # A scheduled run takes new chart versions. Any other obeys charts.lock.
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then update=--update-charts; else update=; fi
    - berth publish --push --source-branch "$CI_DEFAULT_BRANCH" $update

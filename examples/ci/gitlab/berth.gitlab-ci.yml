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
  script:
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
  script:
    # A scheduled run takes new chart versions. Any other obeys charts.lock.
    - if [ "$CI_PIPELINE_SOURCE" = schedule ]; then update=--update-charts; else update=; fi
    - berth publish --push --source-branch "$CI_DEFAULT_BRANCH" $update

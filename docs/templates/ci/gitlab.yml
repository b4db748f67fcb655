rally-lint:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null
  script:
    - pip install --quiet "git+{{SOURCE}}"
    - git fetch --quiet origin "+$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    # After a force push, no branch leads to the old commit.
    - git fetch --quiet origin "$CI_COMMIT_BEFORE_SHA" 2>/dev/null || true
    - rally-lint check --format gitlab --output gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# Without `workflow`, a merge request's pipeline would hold rally-lint alone, and none of the other jobs.
workflow:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS
      when: never
    - when: always

rally-lint:
  image: python:3.13
  # Every pipeline has the stage `.post`, but one with no job in any other stage does not start.
  stage: .post
  needs: []
  variables:
    GIT_DEPTH: "0"
    RALLY_LINT_COMMAND: check # Or `gate`, to require review too.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - pip install --quiet "git+{{SOURCE}}"
    - git fetch --quiet origin "+$CI_DEFAULT_BRANCH:refs/remotes/origin/$CI_DEFAULT_BRANCH"
    # After a force push, no branch leads to the old commit.
    - git fetch --quiet origin "$CI_COMMIT_BEFORE_SHA" 2>/dev/null || true
    - |
      set -- "${RALLY_LINT_COMMAND:-check}"
      if [ "$1" = gate ]; then
        approvals="$(mktemp)"
        python "$(python -c 'from rally_lint.resources import TEMPLATES; print(TEMPLATES)')/ci/fetch_approvals.py" "$approvals"
        set -- gate --approvals "$approvals"
      fi
      rally-lint "$@" --format gitlab --output gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

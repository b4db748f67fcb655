name: rally-lint
description: Check the documents that coding agents coordinate through, with the history that this needs
inputs:
  command:
    description: "`check`, or `gate` to require review too"
    default: check
  args:
    description: Further arguments, separated by spaces
    default: ""
  path:
    description: The folder of the checkout, if actions/checkout was given a `path`
    default: .
  token:
    description: A token that can read the repository and, for `gate`, its pull requests
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - name: Install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/rally-lint"
        "$RUNNER_TEMP"/rally-lint/[bS]*/python -m pip install --quiet "$GITHUB_ACTION_PATH"
    - name: Fetch the history
      shell: bash
      env:
        BEFORE: ${{ github.event.before }}
        FOLDER: ${{ inputs.path }}
        TOKEN: ${{ inputs.token }}
      run: |
        cd "${FOLDER:-.}"
        if ! git rev-parse --git-dir >/dev/null; then
          echo '::error::There is no git checkout here. Install git before actions/checkout, or give this action its `path`.'
          exit 2
        fi
        fetch() {
          # The checkout may have kept no credentials.
          GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags "$@" ||
            git -c credential.helper= \
              -c 'credential.helper=!f() { echo username=x-access-token; echo "password=$TOKEN"; }; f' \
              fetch --quiet --no-tags "$@"
        }
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*' "$(git rev-parse HEAD)"
        fi
        # After a force push, no branch leads to the old commit.
        if [ -n "${BEFORE//0/}" ] && ! git cat-file -e "$BEFORE^{commit}" 2>/dev/null; then
          fetch origin "$BEFORE" || echo "The commit before the push could not be fetched."
        fi
    - name: Check
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        FOLDER: ${{ inputs.path }}
        PYTHON: ${{ steps.python.outputs.python-path }}
        TOKEN: ${{ inputs.token }}
      run: |
        cd "${FOLDER:-.}"
        read -r -a arguments <<<"${ARGS//$'\n'/ }"
        if [ "$COMMAND" = gate ]; then
          approvals="$RUNNER_TEMP/rally-lint-approvals.json"
          RALLY_LINT_TOKEN="$TOKEN" "${PYTHON:-python3}" "$GITHUB_ACTION_PATH/docs/templates/ci/fetch_approvals.py" "$approvals"
          arguments=(--approvals "$approvals" ${arguments[@]+"${arguments[@]}"})
        fi
        "$RUNNER_TEMP"/rally-lint/[bS]*/rally-lint "$COMMAND" --format github ${arguments[@]+"${arguments[@]}"}

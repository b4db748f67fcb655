- id: rally-lint
  name: rally-lint
  description: Check the documents that coding agents coordinate through
  entry: rally-lint check --staged
  language: python
  # pre-commit never passes a deleted file, and a deleted memory is what matters most.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

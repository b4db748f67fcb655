repos:
  - repo: local
    hooks:
      - id: rally-lint
        name: rally-lint
        entry: rally-lint check --staged
        language: system
        always_run: true
        pass_filenames: false

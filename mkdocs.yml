site_name: rally-lint
site_description: Checks the Markdown protocol that coding agents use to share a repository

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.tabs, navigation.footer]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light }

markdown_extensions:
  - mkdocs-click
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

plugins:
  - search
  - rally: { section: "", path: "", reports: [] }

hooks: [docs/links_for_site.py]
exclude_docs: |
  *.py
  __pycache__/

nav:
  - Manual:
      - index.md
      - Guides:
          - try-it.md
          - guard-the-memory.md
          - require-review.md
          - work-as-a-team.md
          - tutorial.md
          - add-your-convention.md
      - Your tools:
          - hosts.md
          - hooks.md
          - mcp.md
          - editors.md
          - ci.md
          - site.md
          - shared-channel.md
          - python-api.md
      - Reference:
          - commands.md
          - checking.md
          - audit.md
          - cache.md
          - adopting.md
          - configuration.md
          - conventions.md
          - own-kinds.md
          - authoring.md
          - secrets.md
          - memory.md
          - history.md
          - gate.md
          - team.md
          - coord.md
          - channel.md
          - limits.md
          - figures.md
      - upgrading.md
      - glossary.md
      - architecture.md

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

nav:
  - Manual:
      - index.md
      - tutorial.md
      - How to:
          - adopting.md
          - audit.md
          - checking.md
          - authoring.md
          - team.md
          - hooks.md
          - mcp.md
          - editors.md
          - ci.md
          - memory.md
          - coord.md
          - shared-channel.md
          - own-kinds.md
          - site.md
      - Reference:
          - commands.md
          - configuration.md
          - conventions.md
          - secrets.md
          - history.md
          - gate.md
          - channel.md
          - cache.md
          - python-api.md
          - limits.md
          - figures.md
      - glossary.md
      - architecture.md

# Zensical's settings. `make docs` copies them into build/, beside the pages and the files that those link to.
site_name: ceosim
docs_dir: manual
site_dir: site
use_directory_urls: false  # so that the site can be read straight from its folder

theme:
  font: false  # the theme's own fonts come from the network
  features: [content.code.copy, navigation.sections, navigation.footer]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default }
    - { media: "(prefers-color-scheme: dark)", scheme: slate }

markdown_extensions:
  - pymdownx.superfences
  - tables
  - toc: { permalink: true }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            show_signature_annotations: true
            separate_signature: true
            heading_level: 3
            members_order: source
            filters: ["!^_"]

nav:
  - ceosim: README.md
  - Start:
      - Your first hour: docs/tutorial.md
      - The app: docs/app.md
      - The Python API: docs/python.md
      - Upgrading: docs/upgrading.md
  - Play:
      - Rules: docs/rules.md
      - Scenarios: docs/scenarios.md
      - Tools: docs/tools.md
      - Tables: docs/tables.md
      - Agents: docs/agents.md
  - Understand a run:
      - Reading a run: docs/reading-a-run.md
      - Why: docs/why.md
      - What-ifs: docs/what-if.md
      - Scoring: docs/scoring.md
  - Evaluate agents:
      - Episodes: docs/episodes.md
      - Drop-in: docs/drop-in.md
      - MCP: docs/mcp.md
      - Sweeps: docs/sweeps.md
      - Leaderboards: docs/leaderboard.md
      - Statistics: docs/statistics.md
      - Contests: docs/contests.md
      - Audits: docs/audit.md
      - Cases: docs/cases.md
  - Train agents:
      - Language models: docs/training.md
      - Trainers: docs/trainers.md
      - Situations and datasets: docs/training-data.md
      - Gymnasium: docs/gymnasium.md
  - Look up:
      - API reference: docs/reference.md
      - Glossary: docs/glossary.md
      - Parity and speed: docs/measurements.md
      - Log format: docs/log-format.md
      - Faults: docs/faults.md
  - Change ceosim:
      - Architecture: docs/architecture.md
      - Contributing: CONTRIBUTING.md

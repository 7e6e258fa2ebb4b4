# `make docs` gathers the pages, and then builds the site from this.
site_name: wingbeat
docs_dir: build/manual
site_dir: build/site
use_directory_urls: false
theme:
  name: material
  font: false
  features: [navigation.sections, content.code.copy]
markdown_extensions:
  - pymdownx.superfences
  - toc: { permalink: true }
plugins:
  - search
  - offline # Opened as files, the search fetches a script from unpkg.com. Served, it needs none.
nav:
  - Home: README.md
  - The games: [docs/games.md, docs/ducks.md, docs/seeds.md, docs/flockers.md]
  - Playing: [docs/playing.md, docs/pictures.md, docs/bots.md, docs/tournaments.md]
  - Designing: [docs/simulating.md, docs/designing.md, docs/sweeps.md, docs/tuning.md, docs/playtests.md, docs/decks.md]
  - Learning: [docs/learning.md, docs/networks.md, docs/observations.md, docs/actions.md]
  - Embedding: [docs/saves.md, docs/interface.md, docs/embedding.md, docs/engines.md, docs/web.md, docs/bindings.md]
  - Reference:
      - docs/api.md
      - Docstrings: reference/wingbeat.html
      - docs/cli.md
      - docs/performance.md
  - Changing it: [CONTRIBUTING.md, docs/architecture.md]

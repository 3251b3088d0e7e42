# The site's settings. Build it with `veritem build`; preview it with `mkdocs serve`.
site_name: Veritem
site_description: Assessment items whose every verdict anyone can compute again.
# Once the site has an address, give it: the sitemap and the "not found" page need it.
# site_url: https://example.org/contest/

plugins:
  - search
  - veritem:
      items_dir: items

nav:
  - Home: index.md
  - Items: items/index.md  # every item is listed under this entry
  - Guides:
      - For candidates: guides/candidates.md
      - For appellants: guides/appellants.md
      - For organisers: guides/organisers.md
  - Hutter Prize: hutter/index.md
  - Reference:
      - The IMP language: reference/language.md
      - Items: reference/items.md
      - How mutants are decided: reference/deciding.md
      - Commands: reference/commands.md
      - Limits: reference/limits.md
      - Compatibility: reference/compatibility.md
      - Architecture: reference/architecture.md
      - Adding a language: reference/adding-a-language.md
      - Benchmarks: reference/benchmarks.md

theme:
  name: material
  font: false  # Material would load its fonts from another host
  icon:
    logo: material/check-decagram
  favicon: assets/veritem.svg
  features:
    - content.code.copy
    - content.tabs.link  # tabs remember the reader's language
    - navigation.indexes
    - navigation.prune  # keeps a site of hundreds of items quick to build
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed:
      alternate_style: true
  - toc:
      permalink: true

validation:
  anchors: warn
  omitted_files: warn

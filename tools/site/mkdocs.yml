# tools/manual copies this beside the gathered pages.
site_name: Scree
docs_dir: pages
use_directory_urls: false
theme:
  name: material
  # The site loads nothing from other hosts.
  font: false
  palette: {primary: blue grey}
  features: [navigation.top, search.highlight]
extra: {generator: false}
markdown_extensions:
  - tables
  - toc: {permalink: true}
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.highlight:
      extend_pygments_lang: [{name: liggghts, lang: sh}, {name: keyword, lang: sh}]
  - pymdownx.superfences
extra_css: [katex/katex.min.css, manual.css]
extra_javascript: [katex/katex.min.js, equations.js]
nav:
  - Home: README.md
  - Contents: docs/README.md
  - Getting started:
      - docs/start/installing.md
      - docs/start/first-simulation.md
      - docs/start/from-liggghts.md
      - examples/README.md
  - Guides:
      - docs/guides/sample.md
      - docs/guides/shapes.md
      - docs/guides/bonds.md
      - docs/guides/insertion.md
      - docs/guides/time-step.md
      - docs/guides/walls.md
      - docs/guides/motions.md
      - docs/guides/servos.md
      - docs/guides/periodic-cell.md
      - docs/guides/equilibrium.md
      - docs/guides/measuring.md
      - docs/guides/averages.md
      - docs/guides/tracking.md
      - docs/guides/restart.md
      - docs/guides/clusters.md
      - docs/guides/gpu.md
      - docs/guides/visualising.md
      - docs/guides/plotting.md
      - docs/guides/python.md
      - docs/guides/reading-files.md
      - docs/guides/liggghts-python.md
      - docs/guides/calibration.md
      - docs/guides/library.md
  - Theory:
      - docs/theory/README.md
      - docs/theory/integration.md
      - docs/theory/contact-laws.md
      - docs/theory/clumps.md
      - docs/theory/shapes.md
      - docs/theory/bonds.md
      - docs/theory/walls.md
      - docs/theory/heat.md
      - docs/theory/springs.md
      - docs/theory/coarse-graining.md
      - docs/theory/measures.md
      - docs/theory/energy.md
      - docs/theory/verification.md
      - docs/theory/references.md
  - Reference:
      - docs/commands/README.md
      - docs/reference/command-line.md
      - docs/reference/scripts.md
      - docs/reference/keyword-dialect.md
      - docs/reference/dialects.md
      - docs/reference/liggghts-styles.md
      - input/materials/README.md
      - docs/reference/output-files.md
      - docs/reference/restart-format.md
      - docs/reference/limits.md
      - docs/reference/performance.md
      - CHANGELOG.md
  - Development:
      - docs/developing/architecture.md
      - docs/developing/extending.md
      - docs/developing/checks.md

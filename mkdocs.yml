# `make site` builds the README, the executed notebooks and the manual into build/site.
# tools/website.py gathers the pages and writes the navigation.
site_name: reprolib
site_description: Five legal NLP papers as one reproducible study
site_dir: build/site
hooks: [tools/website.py]
watch: [README.md, notebooks, tools]

theme:
  name: material
  font: false # the reader's own fonts, so that no page asks the network for anything
  # With the contents in the left margin, a laptop has room for 100 characters of code.
  features: [navigation.sections, navigation.footer, toc.integrate, search.highlight, content.code.copy]

plugins: [search, offline]
extra_css: [tools/website.css]
extra:
  generator: false
  polyfills: [tools/iframe-worker.js]

markdown_extensions:
  - tables
  - toc: { permalink: true }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences

not_in_nav: /reprolib/

validation:
  anchors: warn

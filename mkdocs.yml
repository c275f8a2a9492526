# `make docs` builds the site. website/pages.py finds its pages and writes the navigation.
site_name: igraph_spectral
docs_dir: website
exclude_docs: "/*.py\n__pycache__/"
hooks: [website/pages.py]
watch: [README.md, docs, notebooks, igraph_spectral]
use_directory_urls: false  # So that the site also opens from the disk, with no server.
strict: true

validation:
  absolute_links: warn
  anchors: warn
  unrecognized_links: warn

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
extra_css: [style.css]

markdown_extensions:
  - pymdownx.arithmatex: {generic: true}
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      # The anchors that GitHub makes, so that one link serves both.
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            extensions: [website/parameters.py]
            filters: ["!^_"]
            separate_signature: true
            show_root_full_path: false
            show_root_heading: true
            show_source: false

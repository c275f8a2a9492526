"""MkDocs hooks that gather the site from the repository.

Pages keep their places in the repository, so the same relative links work here and in a clone.
A new page, notebook or public name appears with no change to this file.
"""

import posixpath
import re
import sys
from pathlib import Path

from mkdocs.structure.files import File

from website.citations import link_citations
from website.notebook_pages import notebook_as_markdown
from website.reference import reference_pages

ROOT = Path(__file__).parent.parent
BIBLIOGRAPHY = "docs/bibliography.md"
RELATIVE_LINK = re.compile(r"(?<=\]\()(?![a-z]+:)[^)#\s]+")
MATHJAX = '<script async src="https://cdn.jsdelivr.net/npm/mathjax@3/es5/tex-chtml.js"></script>'


def on_files(files, config):
    """Add the pages and the files that they link to, and set the navigation."""
    manual = [path for path in _in_readme_order("docs/*.md") if path != BIBLIOGRAPHY]
    notebooks = _in_readme_order("notebooks/*.ipynb")
    reference = reference_pages()
    pages = {path: _read(path) for path in ["README.md", "CHANGELOG.md", BIBLIOGRAPHY, *manual]}
    pages |= {path: notebook_as_markdown(ROOT / path) for path in notebooks} | reference

    for path, text in pages.items():
        text = RELATIVE_LINK.sub(lambda link: _page_name(link[0]), text)
        files.append(File.generated(config, _page_name(path), content=text))
    for path in _linked_files(pages) - set(pages):
        files.append(File.generated(config, path, abs_src_path=str(ROOT / path)))
    config.nav = [
        {"Home": "README.md"},
        {"Manual": manual},
        {"Notebooks": [_page_name(path) for path in notebooks]},
        {"Reference": list(reference)},
        {"Bibliography": BIBLIOGRAPHY},
        {"Changelog": "CHANGELOG.md"},
    ]
    return files


def on_page_content(html, page, config, files):
    """Link citations to the bibliography, and let the reader's browser set any formulas."""
    if page.file.src_uri != BIBLIOGRAPHY:
        url = files.get_file_from_path(BIBLIOGRAPHY).url_relative_to(page.file)
        html = link_citations(html, _read(BIBLIOGRAPHY), url)
    return html + MATHJAX * ('class="arithmatex"' in html)


def _in_readme_order(pattern):
    """List the matching files in the order of the README's table of pages, then by name."""
    paths = sorted(path.relative_to(ROOT).as_posix() for path in ROOT.glob(pattern))
    # The last link to a page counts, since that table comes after the other links.
    position = {link: at for at, link in enumerate(RELATIVE_LINK.findall(_read("README.md")))}
    return sorted(paths, key=lambda path: position.get(path, sys.maxsize))


def _linked_files(pages):
    targets = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), link))
        for path, text in pages.items()
        for link in RELATIVE_LINK.findall(text)
    }
    return {target for target in targets if (ROOT / target).is_file()}


def _page_name(path):
    return re.sub(r"\.ipynb$", ".md", path)


def _read(path):
    return (ROOT / path).read_text(encoding="utf-8")

"""Turn citations such as "Qin and Rohe 2013" and "Jin (2015)" into links to the bibliography."""

import re

from pymdownx.slugs import slugify

_HEADING = re.compile(r"^### (.+) (\d{4})$", re.MULTILINE)
_NOT_PROSE = r"<(?P<tag>a|code|pre)\b.*?</(?P=tag)>|<[^>]*>"
_anchor = slugify(case="lower")


def link_citations(html, bibliography, url):
    """Link each mention of a heading of `bibliography`, the Markdown of the page at `url`."""
    works = _HEADING.findall(bibliography)
    mentions = "|".join(
        r"\s+".join([*map(re.escape, authors.split()), rf"(?:{year}|\({year}\))"])
        for authors, year in works
    )

    def link(match):
        if not match["citation"]:
            return match[0]
        anchor = _anchor(" ".join(match[0].split()), "-")
        return f'<a href="{url}#{anchor}">{match[0]}</a>'

    return re.sub(rf"{_NOT_PROSE}|\b(?P<citation>{mentions})", link, html, flags=re.DOTALL)

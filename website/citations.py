"""Turn citations such as "Qin and Rohe 2013" and "Jin (2015)" into links to the bibliography."""

import re

from pymdownx.slugs import slugify

_HEADING = re.compile(r"^### (.+) (\d{4})$", re.MULTILINE)
_NOT_PROSE = r"<(?P<tag>a|code|pre)\b.*?</(?P=tag)>|<[^>]*>"
_anchor = slugify(case="lower")


def link_citations(html, bibliography, url):
    """Link each mention of a heading of `bibliography`, the Markdown of the page at `url`."""
    works = _HEADING.findall(bibliography)
    mentions = [f"(?P<work{number}>{_mention(*work)})" for number, work in enumerate(works)]

    def link(match):
        if not (match.lastgroup or "").startswith("work"):
            return match[0]
        heading = " ".join(works[int(match.lastgroup.removeprefix("work"))])
        return f'<a href="{url}#{_anchor(heading, "-")}">{match[0]}</a>'

    return re.sub("|".join([_NOT_PROSE, *mentions]), link, html, flags=re.DOTALL)


def _mention(authors, year):
    """Return the pattern of a citation, in which "et al." may also be spelt out as names."""
    first, et_al, _ = authors.partition(" et al.")
    names = re.escape(first) + (r"(?:\ et\ al\.|(?:,\ \w+)+\ and\ \w+)" if et_al else "")
    return rf"\b{names}\ (?:{year}|\({year}\))".replace(r"\ ", r"\s+")

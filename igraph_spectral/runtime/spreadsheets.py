"""Text that is safe to put in a CSV cell."""

import re

_FORMULA = re.compile(r"(?![-+]?\d+(?:\.\d+)?\Z)\s*[-+=@]")


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    text = text.replace("\r", "\n")  # Some versions of csv let a bare one start a new row.
    return f"'{text}" if _FORMULA.match(text) else text

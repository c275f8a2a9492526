"""Messages on stderr, each on one line and in the command's own words."""

import re
import sys

PROGRAM = "igraph-spectral"

_AS_FLAGS = {
    "header=True": "--header",
    "header=False": "--no-header",
    "weights=None": "--weights none",
    "pass truth=None": "leave out --truth",
    "keep_k=False": "--any-k",
    "leave keep_k=True": "leave it out",
}
_KEYWORD = re.compile(r"(?<![\w'])(source|target|weights|decimal|objective)= ?")


def inform(message: object) -> None:
    """Print one line on stderr, with no control character that a file may have brought."""
    line = " ".join(str(message).splitlines())
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=sys.stderr)


def complain(kind: str, message: object) -> None:
    """Print an error or warning of the library, with its keywords spelt as options."""
    text = str(message)
    for keyword, flag in _AS_FLAGS.items():
        text = text.replace(keyword, flag)
    text = _KEYWORD.sub(r"--\1 ", text)
    inform(f"{PROGRAM}: {kind}: {text}")

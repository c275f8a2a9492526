"""Messages on stderr, each on one line and in the command's own words."""

import shlex
import sys
from argparse import Namespace

PROGRAM = "igraph-spectral"

_OWN_WORD_FOR_FALSE = {"keep_k": "--any-k", "directed": "--undirected"}


def inform(message: object) -> None:
    """Print one line on stderr, with no control character that a file may have brought."""
    line = " ".join(str(message).splitlines())
    print("".join(c if c.isprintable() else repr(c)[1:-1] for c in line), file=sys.stderr)


def complain(kind: str, message: object) -> None:
    """Print an error or a warning."""
    inform(f"{PROGRAM}: {kind}: {message}")


def as_option(options: Namespace, name: str, value: object) -> str:
    """Spell a library argument as the option that sets it, if this command has one.

    A `value` of ``...`` asks for the option alone.
    """
    if value is False and name in _OWN_WORD_FOR_FALSE:
        return _OWN_WORD_FOR_FALSE[name]
    if name not in options:
        return f"{name}=" if value is ... else f"{name}={value!r}"
    word = name.replace("_", "-")
    option = f"-{word}" if len(word) == 1 else f"--{word}"
    if value is ... or value is True:
        return option
    if value is False:
        return f"--no-{word}"
    return f"{option} {'none' if value is None else shlex.quote(str(value))}"

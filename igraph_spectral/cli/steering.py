"""The options that set constraints on the clusters."""

import argparse
from argparse import Namespace
from typing import Any


def add_steering_options(command: argparse.ArgumentParser) -> None:
    """Add the four constraints of `refine` and `find_communities`."""
    add = command.add_argument_group("constraints (each is met, or the command fails)").add_argument
    add(
        "--fixed",
        metavar="NAME",
        help="the vertex attribute or --vertices column of known labels; blank where unknown",
    )
    add("--min-size", type=int, metavar="N", help="the fewest vertices in a cluster")
    add("--max-size", type=int, metavar="N", help="the most vertices in a cluster")
    add("--connected", action="store_true", default=None, help="make each cluster connected")


def steering_arguments(options: Namespace) -> dict[str, Any]:
    """Return the constraints that were given, as keyword arguments."""
    names = ("fixed", "min_size", "max_size", "connected")
    return {name: value for name in names if (value := getattr(options, name)) is not None}

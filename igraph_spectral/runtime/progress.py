"""A progress bar that appears only when somebody is waiting."""

import sys
from typing import Any

from .arguments import check_flag

_DELAY_SECONDS = 2.0  # Less makes quick calls flicker; more leaves a slow one looking hung.


def _is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel.")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Count steps on stderr: always, never, or (`None`) on long work in a terminal or notebook."""

    def __init__(self, progress: bool | None, total: int | None = None) -> None:
        self._bar: Any = None
        if _is_watched() if progress is None else check_flag("progress", progress):
            from tqdm import tqdm

            delay = _DELAY_SECONDS if progress is None else 0
            self._bar = tqdm(total=total, unit=" steps", leave=False, delay=delay)

    def step(self, stage: str) -> None:
        """Count one step of the named stage."""
        if self._bar is not None:
            self._bar.set_description_str(stage, refresh=not self._bar.delay and not self._bar.n)
            self._bar.update()

    def close(self) -> None:
        """Take the bar off the screen."""
        if self._bar is not None:
            self._bar.close()

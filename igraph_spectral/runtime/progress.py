"""A progress bar that appears only when somebody is waiting."""

import sys
import time
from typing import Any

from .arguments import check_flag

_PATIENCE_SECONDS = 2.0


def _is_watched() -> bool:
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel.")
    return in_notebook or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Count steps on stderr: always, never, or (`None`) on long work in a terminal or notebook."""

    def __init__(self, progress: bool | None, total: int | None = None) -> None:
        self._shown = _is_watched() if progress is None else check_flag("progress", progress)
        self._due = time.monotonic() + (_PATIENCE_SECONDS if progress is None else 0.0)
        self._total = total
        self._steps = 0
        self._bar: Any = None

    def step(self, stage: str) -> None:
        """Count one step of the named stage."""
        self._steps += 1
        if self._bar is not None:
            self._bar.set_description_str(stage, refresh=False)
            self._bar.update()
        elif self._shown and time.monotonic() >= self._due:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=stage, total=self._total, initial=self._steps, unit=" steps", leave=False
            )

    def close(self) -> None:
        """Take the bar off the screen."""
        if self._bar is not None:
            self._bar.close()

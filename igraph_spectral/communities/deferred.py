"""An embedding that is solved on first use, for results that were found without eigenvectors."""

from functools import cached_property, partial
from typing import Any, cast

from ..embedding.embedding import Embedding, Settings, embed_network
from ..embedding.methods import METHODS
from ..embedding.regularization import automatic_tau
from ..embedding.shape import Shape
from ..embedding.spectrum import Spectrum
from ..graphs.conditioning import Conditioned
from ..runtime.run import Run, start_run


def deferred_embedding(shape: Shape, k: int, run: Run) -> Embedding:
    """Return the default embedding of a conditioned network, but solve nothing yet."""
    network, settings = shape.network, Settings(k)
    return Embedding(
        k=k,
        method=settings.method,
        tau=automatic_tau(shape),
        scaling=METHODS[settings.method].scaling,
        network=network,
        conditioned=Conditioned(network, False, False),
        spectrum=cast(Spectrum, _DeferredSpectrum(shape, settings, run)),
        settings=settings,
        seed=run.seed,
        threads=run.threads,
    )


class _DeferredSpectrum:
    """Stands for a `Spectrum`, of which it knows only the shape beforehand."""

    def __init__(self, shape: Shape, settings: Settings, run: Run) -> None:
        self.shape, self._settings = shape, settings
        self._start_run = partial(start_run, run.seed, run.threads, device=run.device)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # Copying and pickling look for such hooks, and need no vectors.
            raise AttributeError(name)
        return getattr(self._spectrum, name)

    @cached_property
    def _spectrum(self) -> Spectrum:
        with self._start_run() as run:
            return embed_network(
                self.shape.network, self._settings, run, is_conditioned=True
            ).spectrum

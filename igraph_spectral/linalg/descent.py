"""The second eigenpair by direct minimization of the Rayleigh quotient."""

import numpy as np

from ..runtime.arrays import Floats
from ..runtime.run import Run
from .eigensolver import MAX_PRODUCTS, Eigenpairs, warn_unconverged
from .graph_matrix import SparseOperator

_TOLERANCE = 1e-3  # The residual norm over the quotient. L-BFGS rarely gets much further.


def second_pair_by_descent(operator: SparseOperator, run: Run) -> Eigenpairs:
    """Minimize yᵀ(I − M)y / yᵀy over y orthogonal to the first eigenvector.

    The operator's guess must be that eigenvector, with eigenvalue 1.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    indptr, indices, values, _ = operator.rows(np.float64)
    matrix = csr_array((values, indices, indptr), shape=(operator.n, operator.n))
    first = operator.guess
    first = first / np.linalg.norm(first)

    def project(vector: Floats) -> Floats:
        return vector - first * (first @ vector)

    def quotient_and_gradient(free: Floats) -> tuple[float, Floats]:
        run.progress.step("minimizing")
        vector = project(free)
        image, square = vector - matrix @ vector, vector @ vector
        quotient = vector @ image / square
        return quotient, project(2 * (image - quotient * vector) / square)

    start = project(run.rng(0).standard_normal(operator.n))
    options = {"maxiter": MAX_PRODUCTS, "maxfun": MAX_PRODUCTS, "ftol": 0, "gtol": 0, "maxcor": 5}
    found = minimize(quotient_and_gradient, start, jac=True, method="L-BFGS-B", options=options)
    second = project(found.x) / np.linalg.norm(project(found.x))
    quotient, gradient = quotient_and_gradient(second)
    residual = np.linalg.norm(gradient) / 2
    excess = residual / max(_TOLERANCE * quotient, 1e-8)
    if excess > 1:
        warn_unconverged(excess)
    vectors = np.column_stack([first, second])
    return Eigenpairs(np.array([1, 1 - quotient]), vectors, np.array([0, residual]), excess <= 1)

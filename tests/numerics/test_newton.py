import numpy as np
from scipy import optimize

from cogscope.numerics.jobs import Progress, finish
from cogscope.numerics.newton import Derivatives, maximising, solve


def test_solve_agrees_with_lapack_and_knows_definite_matrices():
    rng = np.random.default_rng(1)
    roots, vectors = rng.normal(size=(200, 4, 4)), rng.normal(size=(200, 4))
    matrices = roots @ roots.transpose(0, 2, 1) - 0.1 * np.eye(4)
    solutions, definite = solve(matrices, vectors)
    assert (definite == (np.linalg.eigvalsh(matrices)[:, 0] > 0)).all() and 0 < definite.mean() < 1
    assert np.allclose(
        solutions[definite], np.linalg.solve(matrices, vectors[..., None])[definite, :, 0]
    )


def test_climbing_agrees_with_scipy_on_a_curved_valley_in_many_boxes():
    def differentiate(rows, points):
        yield Progress(0)
        curvature = np.array([optimize.rosen_hess(point) for point in points])
        slope = -np.array([optimize.rosen_der(point) for point in points])
        return Derivatives(
            -optimize.rosen(points.T), slope, curvature, curvature * 0 + 500 * np.eye(2)
        )

    rng = np.random.default_rng(2)
    low = rng.uniform(0, 1.2, (60, 2))
    high = low + rng.uniform(0, 2, low.shape)
    now = finish(maximising(differentiate, rng.uniform(low, high), low, high, 1e-12))
    expected = [
        optimize.minimize(
            optimize.rosen, a, jac=optimize.rosen_der, bounds=np.array([a, b]).T, tol=1e-14
        ).fun
        for a, b in zip(low, high, strict=True)
    ]
    assert np.allclose(-now.derivatives.value, expected, atol=1e-8)
    assert now.converged.all()
    assert ((now.points >= low) & (now.points <= high)).all()

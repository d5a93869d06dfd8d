import numpy as np
import pytest
from scipy import sparse
from sklearn import svm
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline

from svmlib import SVC, Problem, certify, datasets
from svmlib._core.optimality import make_feasible
from svmlib.certificate import check_optimality
from svmlib.kernels import Gaussian, Linear
from svmlib.solvers import solve_dual

THREE = Problem([[0, 0], [2, 0], [0, 1]], [-1, 1, 1])


def test_values_of_a_candidate_worked_by_hand():
    # w = (1, 1) and b = -1/2 give y f = (1/2, 3/2, 1/2), so 2 (w, b) is feasible.
    proof = check_optimality(THREE, [1.5, 0.5, 1], b=-0.5)
    assert (proof.primal, proof.dual, proof.gap) == (4, 2, 2)
    assert proof.kkt_violation == 0.5
    assert not proof.converged
    assert "NOT converged" in repr(proof)
    assert "NOT converged" in proof._repr_html_()


@pytest.mark.parametrize("alpha", [[2.5, 0.5, 2.001], [2, -0.5, 2.5]])
def test_infeasible_multipliers_prove_nothing(alpha):
    proof = check_optimality(THREE, alpha, tol=10)
    assert proof.dual == -np.inf
    assert not proof.converged


def test_multipliers_above_C_prove_nothing():
    problem = Problem(THREE.X, THREE.y, 2.4)
    assert not check_optimality(problem, [2.5, 0.5, 2]).converged


def test_weights_that_do_not_come_from_the_multipliers_are_caught():
    problem = Problem([[-1, 0], [1, 0], [3, 1]], [-1, 1, 1])
    assert check_optimality(problem, [0.5, 0.5, 0], 0, w=[1, 0]).converged
    assert not check_optimality(problem, [0.5, 0.5, 0], 0, w=[1, 0.01]).converged


def test_huge_C_does_not_blow_up_the_primal_value():
    problem = Problem(THREE.X, THREE.y, 1e12)
    proof = check_optimality(problem, np.array([2.5, 0.5, 2]) * (1 - 1e-6))
    assert proof.primal == pytest.approx(2.5)
    assert proof.converged


@pytest.mark.parametrize("kernel", [Linear(), Gaussian(1.0)])
@pytest.mark.parametrize("seed", range(10))
def test_any_feasible_candidate_brackets_the_optimum(kernel, seed):
    rng = np.random.default_rng(seed)
    problem = Problem(*datasets.blobs(20, distance=1, seed=seed), 2.0, kernel)
    alpha = make_feasible(rng.uniform(-1, 3, 20), problem.y, problem.C)
    proof = check_optimality(problem, alpha, rng.normal())
    assert proof.dual == pytest.approx(problem.dual_objective(alpha))
    assert proof.dual < solve_dual(problem).certificate.dual < proof.primal
    assert not proof.converged


def test_rounding_alone_withholds_the_verdict():
    # The twins' terms cancel exactly here, but a sum of their size cannot be trusted.
    problem = Problem([[0], [0]], [1, -1], 1e15, Gaussian(1.0))
    proof = check_optimality(problem, [1e15, 1e15])
    assert proof.kkt_violation == 0
    assert not proof.converged
    assert "rounding" in repr(proof)


@pytest.mark.parametrize("classifier", [SVC, svm.SVC])
@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "precomputed"])
@pytest.mark.parametrize("n_classes", [2, 3])
def test_certify_accepts_a_good_fit_and_rejects_a_spoiled_one(
    classifier, kernel, n_classes
):
    X, y = load_iris(return_X_y=True)
    X, y = (X - X.mean(axis=0))[y >= 3 - n_classes], y[y >= 3 - n_classes]
    weights = np.random.default_rng(0).integers(0, 3, y.size)
    if kernel == "precomputed":
        X, weights = X @ X.T, weights + 1
    model = classifier(kernel=kernel, class_weight={2: 0.3}).fit(X, y, weights)
    proof = certify(model, X, y, weights)
    assert proof.converged
    assert len(proof.pairs) == (3 if n_classes == 3 else 0)
    assert not certify(model, X, y, 2 * weights).converged
    model.intercept_ = model.intercept_ + 0.1
    assert not certify(model, X, y, weights).converged


@pytest.mark.parametrize("classifier", [SVC, svm.SVC])
@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_certify_on_sparse_data(classifier, kernel):
    X, y = datasets.blobs(60, distance=2)
    X = sparse.csr_matrix(X * (X > 0))
    assert certify(classifier(kernel=kernel).fit(X, y), X, y).converged


def test_certify_reproduces_the_fits_own_certificate():
    X, y = datasets.moons(700, noise=0.3)
    model = SVC(C=10).fit(X, y)
    again = certify(model, X, y)
    for name in ("primal", "dual", "kkt_violation"):
        assert getattr(again, name) == pytest.approx(getattr(model.certificate_, name))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_certify_catches_an_unfinished_libsvm_fit():
    X, y = datasets.blobs(80, distance=1)
    assert not certify(svm.SVC(max_iter=5).fit(X, y), X, y).converged


def test_certify_refuses_other_data_and_other_models():
    X, y = datasets.blobs(30)
    model = SVC().fit(X, y)
    with pytest.raises(ValueError, match="training data"):
        certify(model, X[:20], y[:20])
    with pytest.raises(ValueError, match="same order"):
        certify(model, X[::-1], y[::-1])
    with pytest.raises(ValueError, match="never saw"):
        certify(model, X, y + 5)
    for other in (svm.NuSVR(), make_pipeline(SVC())):
        with pytest.raises(TypeError, match="takes an SVC"):
            certify(other.fit(X, y), X, y)

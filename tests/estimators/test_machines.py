"""SVR, NuSVC and OneClassSVM as scikit-learn's users meet them."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, make_blobs
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import scale
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmlib import SVC, SVR, NuSVC, OneClassSVM, certify, datasets
from svmlib.certificate import check_nu_svc, check_one_class, check_svr
from svmlib.kernels import Gaussian, Spectrum
from svmlib.solvers.auto import _choice

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
# Written by running this file, and never rewritten.
STORED = Path(__file__).with_name("stored") / "machines2.pickle"
every_machine = pytest.mark.parametrize("machine", [SVR, NuSVC, OneClassSVM])


def sample(machine, n, n_classes=2):
    X, y = make_blobs(n, 3, centers=n_classes, center_box=(0, 3), random_state=1)
    return X, np.sin(X[:, 0]) + y if machine is SVR else y


def scores(model, X):
    return getattr(model, "decision_function", model.predict)(X)


@parametrize_with_checks([SVR(), NuSVC(), OneClassSVM()])
def test_scikit_learn_contract(estimator, check):
    # Two checks weight the classes so unequally that nu = 0.5 is infeasible. For the
    # weights 1000 and 0.0001, no one nu suits both of that check's problems.
    if isinstance(estimator, NuSVC) and "check_class_weight_classifiers" in repr(check):
        with pytest.raises(ValueError, match="nu is infeasible"):
            check(estimator)
    elif isinstance(estimator, NuSVC) and "weight_equivalence" in repr(check):
        check(NuSVC(nu=0.3))
    else:
        check(estimator)


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly"])
@pytest.mark.parametrize("n", [60, 520])
@every_machine
def test_attributes_mean_what_they_do_in_scikit_learn(machine, n, kernel):
    X, y = sample(machine, n, n_classes=3)
    options = {"kernel": kernel, "coef0": 1, "degree": 2, "tol": 1e-7}
    if machine is NuSVC:
        options |= {"nu": 0.87, "decision_function_shape": "ovo"}
    ours = machine(**options).fit(X, y)
    peer = getattr(svm, machine.__name__)(**options).fit(X, y)
    for name in ("support_", "n_support_", "support_vectors_"):
        assert_array_equal(getattr(ours, name), getattr(peer, name), strict=True)
    for name in ("dual_coef_", "intercept_", "coef_", "offset_", "n_iter_"):
        assert hasattr(ours, name) == hasattr(peer, name)
        if hasattr(peer, name):
            found, expected = getattr(ours, name), getattr(peer, name)
            assert np.shape(found) == np.shape(expected)
            # LIBSVM keeps kernel values in single precision.
            if name != "n_iter_":
                assert_allclose(found, expected, atol=0.02 * np.abs(expected).max())
    size = np.abs(expected := scores(peer, X)).max()
    assert_allclose(scores(ours, X), expected, atol=1e-3 * size)


@pytest.mark.parametrize(
    ("C", "beta", "w", "b", "value"),
    [(1, 1 / 4, 1 / 2, 1 / 2, 1 / 8), (1 / 8, 1 / 8, 1 / 4, 3 / 4, 3 / 32)],
)
def test_regression_worked_by_hand(C, beta, w, b, value):
    model = SVR(kernel="linear", C=C, epsilon=0.5).fit([[0], [1], [2]], [0, 1, 2])
    proof = model.certificate_
    assert model.support_.tolist() == [0, 2]
    found = *model.dual_coef_[0], *model.coef_[0], *model.intercept_
    assert_allclose(
        [*found, proof.primal, proof.dual], [-beta, beta, w, b, value, value]
    )


def test_nu_classification_worked_by_hand():
    model = NuSVC(kernel="linear", nu=0.75).fit([[-3], [-1], [1], [3]], [0, 0, 1, 1])
    assert_allclose(30 * model.dual_coef_, [[-1, -2, 2, 1]])
    assert_allclose([*model.rho_, model.margin_], [15, 3])
    assert_allclose([model.certificate_.primal, model.certificate_.dual], -12.5)


def test_one_class_worked_by_hand():
    model = OneClassSVM(kernel="linear", nu=3 / 8).fit(X := [[1], [2], [3], [4]])
    assert_allclose(model.dual_coef_, [[1, 0.5]])
    assert_allclose(model.score_samples(X), [2, 4, 6, 8])
    assert_allclose([model.certificate_.primal, model.certificate_.dual], -2)
    assert model.predict([[1.999], [2]]).tolist() == [-1, 1]


def test_plain_arrays_are_judged_by_each_machines_own_rules():
    line, tube = [[0], [1], [2]], {"C": 1, "epsilon": 0.5}
    # w = 1/4 and b = 3/4 miss the tube by 1/4 at either end.
    short = check_svr(line, [0, 1, 2], [-1 / 8, 0, 1 / 8], 0.75, **tube)
    assert (short.primal, short.dual, short.converged) == (17 / 32, 3 / 32, False)
    assert not check_svr(line, [0, 1, 2], [-0.25, 0, 0.25], 0.6, **tube).converged
    assert check_svr(line, [0, 1, 2], [-0.25, 0, 0.3], **tube).dual == -np.inf

    X, y, alpha = [[-3], [-1], [1], [3]], [-1, -1, 1, 1], np.array([0.5, 1, 1, 0.5])
    assert check_nu_svc(X, y, alpha, nu=0.75).unit == 15
    assert check_nu_svc(X, y, alpha / 4, nu=0.75).dual == -np.inf
    for b, rho in [(0, 14), (1, 15), (0, -15), (0, 0)]:
        assert not check_nu_svc(X, y, alpha, b, rho, nu=0.75).converged
    with pytest.raises(ValueError, match="both b and rho"):
        check_nu_svc(X, y, alpha, 0, nu=0.75)

    X = [[1], [2], [3], [4]]
    assert check_one_class(X, [1, 0.5, 0, 0], 4, nu=3 / 8).converged
    assert not check_one_class(X, [1, 0.5, 0, 0], 3.9, nu=3 / 8).converged
    assert not check_one_class(X, [0.5, 1, 0, 0], nu=3 / 8).converged
    assert check_one_class(X, [0, 0, 0, 0], nu=3 / 8).dual == -np.inf


@pytest.mark.parametrize(("kernel", "n"), [("rbf", 50), ("rbf", 700), ("linear", 700)])
def test_dollars_and_millions_give_the_same_fit(kernel, n):
    X, y = sample(SVR, n)
    expected = SVR(kernel=kernel).fit(X, y)
    for unit in (2.0**-40, 2.0**40):
        model = SVR(kernel=kernel, C=unit, epsilon=unit / 10).fit(X, unit * y)
        assert_array_equal(model.support_, expected.support_)
        assert_allclose(model.predict(X) / unit, expected.predict(X), atol=1e-9)


@pytest.mark.parametrize("n", [50, 700])
def test_a_wild_target_does_not_loosen_the_fit(n):
    X, y = sample(SVR, n)
    mild, wild = (SVR().fit(X, np.append(y[:-1], last)) for last in (100, 1e12))
    assert_allclose(wild.predict(X), mild.predict(X), atol=5e-3)


@pytest.mark.parametrize("n", [1, 30, 300])
@pytest.mark.parametrize(("level", "epsilon"), [(0, 0), (7, 0), (7, 0.1)])
def test_a_constant_target_needs_no_support_vector(n, level, epsilon):
    X = sample(SVR, 300)[0][:n]
    model = SVR(epsilon=epsilon).fit(X, np.full(n, level))
    assert model.support_.size == 0
    assert_allclose(model.predict(X), level)


def test_a_nearly_exact_fit_goes_on_until_its_gap_closes():
    X = np.linspace(0, 6, 600)[:, None]
    proof = SVR(C=100, epsilon=0.01).fit(X, np.sin(X[:, 0])).certificate_
    assert proof.gap <= 5e-3 * proof.primal


@pytest.mark.parametrize("nu", [0.01, 0.3])
def test_nu_svc_is_the_svc_at_one_over_rho(nu):
    X, y = load_breast_cancer(return_X_y=True)
    model = NuSVC(nu=nu, gamma=0.001).fit(X := scale(X), y)
    same = SVC(C=1 / model.rho_[0], gamma=0.001, tol=1e-6).fit(X, y)
    assert_allclose(model.decision_function(X), same.decision_function(X), atol=0.03)
    errors = (2 * y - 1) * model.decision_function(X) < 1 - model.tol
    assert errors.mean() <= nu <= model.support_.size / y.size


@pytest.mark.parametrize("gamma", [1e-5, 0.5, 50])
@pytest.mark.parametrize("n", [80, 800])
def test_at_most_nu_of_the_training_points_are_rejected(n, gamma):
    X, _ = sample(OneClassSVM, n)
    model = OneClassSVM(nu=0.1, gamma=gamma).fit(X)
    assert (model.predict(X) < 0).mean() <= 0.1 <= model.support_.size / n
    if gamma < 1e-3:  # the scores differ by less than tol times rho
        assert (model.predict(X) < 0).mean() > 0.07


@pytest.mark.parametrize("n", [30, 600])
def test_nu_at_its_upper_limit(n):
    X, y = datasets.moons(n)[0], np.arange(n) % 3 == 0
    with pytest.raises(ValueError, match=r"at most 0\.6666 for the classes False and"):
        NuSVC(nu=0.667).fit(X, y)
    assert NuSVC(nu=2 / 3, gamma=50).fit(X, y).n_support_[1] == n / 3
    for model in (NuSVC(nu=1, class_weight="balanced"), OneClassSVM(nu=1)):
        assert model.fit(X, y).support_.size == n
        assert np.isfinite(model.intercept_).all()
        assert certify(model, X, y).converged


def test_the_most_unequal_pair_limits_nu():
    y = np.repeat(["ash", "elm", "oak"], [30, 10, 20])
    with pytest.raises(
        ValueError, match=r"at most 0\.5 for the classes 'ash' and 'elm'"
    ):
        NuSVC(nu=0.6).fit(sample(NuSVC, 60)[0], y)


@pytest.mark.parametrize("n", [60, 300, 900])
def test_a_nu_that_leaves_no_direction_is_refused(n):
    X, y = datasets.blobs(n, distance=1)
    with pytest.raises(ValueError, match=r"nu=0\.1 is too small.*w = 0"):
        NuSVC(nu=0.1, kernel="linear").fit(X, y)
    with pytest.raises(ValueError, match=r"w = 0.*origin"):
        OneClassSVM(kernel="linear").fit(X - X.mean(axis=0))


def test_a_nu_below_the_overlap_is_refused_without_a_long_search(monkeypatch):
    found, run = [], _choice.run_block

    def recorded(*arguments, **options):
        found.append(run(*arguments, **options))
        return found[-1]

    monkeypatch.setattr(_choice, "run_block", recorded)
    with pytest.raises(ValueError, match="w = 0"):
        NuSVC(nu=0.1).fit(*datasets.moons(800, noise=0.4))
    assert 0 < sum(each.n_iter for each in found) <= 30 * 800


@pytest.mark.parametrize("unit", [1e-300, 1e200])
def test_targets_beyond_float64_are_named(unit):
    X, y = sample(SVR, 30)
    with pytest.raises(ValueError, match="Rescale y"):
        SVR(C=unit, epsilon=0).fit(X, unit * y)


def test_twins_of_opposite_classes_leave_no_direction_with_any_kernel():
    X, y = datasets.blobs(30)
    with pytest.raises(ValueError, match="w = 0"):
        NuSVC().fit(np.vstack([X, X]), np.append(y, -y))


@pytest.mark.parametrize("n", [40, 250])
@every_machine
def test_a_weight_is_a_number_of_copies(machine, n):
    X, y = sample(machine, n)
    counts = np.random.default_rng(0).integers(0, 4, n)
    weighted = machine(tol=1e-7).fit(X, y, counts)
    copied = machine(tol=1e-7).fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert_allclose(scores(weighted, X), scores(copied, X), atol=1e-5)
    assert counts[weighted.support_].all()


def test_a_class_weight_is_a_weight_on_its_rows():
    X, y = sample(NuSVC, 90, n_classes=3)
    by_class = NuSVC(gamma=1, class_weight={1: 2}).fit(X, y)
    by_row = NuSVC(gamma=1).fit(X, y, 1 + (y == 1))
    assert_allclose(by_class.dual_coef_, by_row.dual_coef_)


@pytest.mark.parametrize("n", [40, 300])
@every_machine
def test_every_way_to_give_the_points_agrees(machine, n):
    X, y = sample(machine, n)
    Z, k, csr = X[:9] + 0.1, Gaussian(1.0), sparse.csr_array
    expected = scores(machine(gamma=0.5).fit(X, y), Z)
    for model, training, new in [
        (machine(gamma=0.5), csr(X), csr(Z)),
        (machine(kernel=Gaussian(9.0)).set_params(kernel__sigma=1.0), X, Z),
        (machine(kernel=lambda A, B: k(A, B)), X, Z),
        (machine(kernel="precomputed"), k(X), k(Z, X)),
    ]:
        assert_allclose(scores(model.fit(training, y), new), expected, atol=1e-3)


@every_machine
def test_strings(machine):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("ACGT"), 12)) for _ in range(30)]
    y, k = np.arange(30) % 2, Spectrum(3)
    model, table = machine(kernel=k), machine(kernel="precomputed").fit(k(words), y)
    assert_allclose(
        scores(model.fit(words, y), words), scores(table, k(words)), atol=1e-9
    )
    assert certify(model, words, y).converged


@pytest.mark.parametrize("kernel", ["linear", "rbf", "precomputed"])
@pytest.mark.parametrize("ours", [True, False])
@every_machine
def test_certify_accepts_a_good_fit_and_rejects_a_spoiled_one(machine, ours, kernel):
    X, y = load_iris(return_X_y=True)
    weights = np.random.default_rng(0).integers(0, 3, y.size)
    if kernel == "precomputed":
        X, weights = Gaussian(1.0)(X), weights + 1
    make = machine if ours else getattr(svm, machine.__name__)
    options = {"class_weight": {2: 0.7}} if machine is NuSVC else {}
    model = make(kernel=kernel, tol=1e-6, **options).fit(X, y, weights)
    model.tol = 1e-3
    assert certify(model, X, y, weights).converged
    assert not certify(model, X, y, weights**2).converged
    model.intercept_ = 1.01 * model.intercept_ + 0.1
    assert not certify(model, X, y, weights).converged


def test_certify_catches_a_tolerance_in_the_wrong_unit():
    X, y = [[0], [1], [2]], [0, 1e-4, 2e-4]
    options = {"kernel": "linear", "C": 1e-4, "epsilon": 5e-5}
    assert not certify(svm.SVR(**options).fit(X, y), X, y).converged
    assert certify(SVR(**options).fit(X, y), X, y).converged
    with pytest.raises(ValueError, match="needs the y"):
        certify(SVR().fit(X, y), X)


@pytest.mark.parametrize("limit", [{"max_iter": 2}, {"max_time": 1e-9}], ids=str)
@pytest.mark.parametrize("n", [60, 700])
@every_machine
def test_a_fit_cut_short_says_so_and_still_predicts(machine, n, limit):
    X, y = sample(machine, n, n_classes=3)
    cause = f"{machine.__name__} did not converge.*reached {next(iter(limit))}"
    with pytest.warns(ConvergenceWarning, match=cause) as caught:
        model = machine(**limit).fit(X, y)
    assert [warning.filename for warning in caught] == [__file__]
    assert model.fit_status_ == 1
    assert np.isfinite(scores(model, X)).all()
    assert not certify(model, X, y).converged


@every_machine
def test_an_interrupted_fit_leaves_the_model_as_it_was(machine):
    def interrupted(A, B):
        raise KeyboardInterrupt

    X, y = sample(machine, 150)
    before = scores(model := machine().fit(X, y), X)
    with pytest.raises(KeyboardInterrupt):
        model.set_params(kernel=interrupted).fit(X[:, :2], y)
    assert_array_equal(scores(model, X), before)


@pytest.mark.parametrize("n", [40, 200])
@every_machine
def test_an_indefinite_kernel_is_named(machine, n):
    with pytest.warns(ConvergenceWarning, match="indefinite"):
        machine(kernel="sigmoid", gamma=0.3).fit(*sample(machine, n))


@pytest.mark.parametrize(
    "model",
    [SVR(C=np.inf), SVR(epsilon=-1), NuSVC(nu=0), OneClassSVM(nu=1.5), SVR(tol=0)],
    ids=repr,
)
def test_an_argument_out_of_range_is_named(model):
    with pytest.raises(ValueError, match=rf"{type(model).__name__} got \w+=.*must be"):
        clone(model).fit(*sample(NuSVC, 20))


def test_a_target_that_is_no_number_is_named():
    with pytest.raises(ValueError, match=r"must hold numbers.*'\$3'"):
        SVR().fit([[0], [1]], ["2", "$3"])


def fitted_examples():
    examples = {}
    for machine in (SVR, NuSVC, OneClassSVM):
        X, y = sample(machine, 30, n_classes=3)
        for kernel, rows in [("rbf", X), ("linear", sparse.csr_array(X))]:
            model = machine(kernel=kernel, **({"nu": 0.9} if machine is NuSVC else {}))
            examples[machine.__name__, kernel] = model.fit(rows, y), rows
    return examples


def test_stored_machines_open_whole():
    stored, today = pickle.loads(STORED.read_bytes()), fitted_examples()
    assert stored.keys() == today.keys()
    for name, (model, rows, expected) in stored.items():
        fresh = today[name][0]
        assert_allclose(scores(model, rows), expected, atol=1e-9)
        assert vars(model).keys() == vars(fresh).keys()
        assert vars(model.certificate_).keys() == vars(fresh.certificate_).keys()
        assert repr(clone(model)) == repr(fresh)
        assert model.certificate_.converged


if __name__ == "__main__":
    examples = fitted_examples().items()
    with STORED.open("xb") as file:
        pickle.dump(
            {k: (m, X, scores(m, X)) for k, (m, X) in examples}, file, protocol=5
        )

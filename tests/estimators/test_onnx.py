"""Models converted by skl2onnx give, in onnxruntime, what they give here."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.base import is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from svmlib import SVC, SVR, LinearSVC, NuSVC, OneClassSVM, kernels
from svmlib.onnx import register

onnx = pytest.importorskip("onnx")
onnxruntime = pytest.importorskip("onnxruntime")
to_onnx = pytest.importorskip("skl2onnx").to_onnx

RNG = np.random.default_rng(0)
X, NEW = (RNG.normal(size=(n, 3)) * (RNG.random((n, 3)) < 0.8) for n in (40, 300))
CODES = np.arange(40) % 4
TARGETS = np.sin(X[:, 0]) + X[:, 1]
KERNELS = [
    {"kernel": "linear"},
    {"kernel": "rbf"},
    {"kernel": "poly", "coef0": -0.5},
    {"kernel": "sigmoid", "gamma": 0.05},
    {"kernel": 2 * kernels.Gaussian(3) * kernels.Polynomial(2, 1) + kernels.Linear()},
]


def run(model, rows, **options):
    graph = to_onnx(model, rows[:1], **options)
    onnx.checker.check_model(graph, full_check=True)
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        graph.SerializeToString(), settings, ["CPUExecutionProvider"]
    )
    if isinstance(rows, pd.DataFrame):
        return session.run(None, {name: rows[[name]].to_numpy() for name in rows})
    return session.run(None, {"X": rows})


def assert_converts(model, rows=NEW, atol=1e-11, **options):
    outputs = run(model, rows, **options)
    if is_regressor(model):
        assert_allclose(outputs[0], model.predict(rows)[:, None], atol=atol, rtol=0)
        return
    scores = model.decision_function(rows)
    if scores.ndim == 1:
        scores = np.outer(scores, [-1, 1] if hasattr(model, "classes_") else [1])
    assert_allclose(outputs[1], scores, atol=atol, rtol=0)
    assert_array_equal(outputs[0].ravel(), model.predict(rows))


@pytest.mark.filterwarnings("ignore:.*indefinite")
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("options", KERNELS, ids=str)
def test_every_kernel_with_a_formula(options, form):
    assert_converts(SVC(**options).fit(form(X), CODES % 2))
    assert_converts(SVC(**options).fit(form(X), CODES))
    assert_converts(SVR(**options).fit(form(X), TARGETS))


@pytest.mark.parametrize(
    ("model", "y"),
    [
        (SVC(decision_function_shape="ovo"), CODES),
        (SVC(decision_function_shape="ovo"), CODES % 2),
        (SVC(), np.array(["ash", "érable", "oak", "杉"])[CODES]),
        (SVC(), pd.Series(["no", "yes"] * 20)),
        (SVC(), CODES == 0),
        (SVC(), 10.0 * CODES - 5),
        (SVR(epsilon=100), TARGETS),
        (NuSVC(), CODES),
        (OneClassSVM(), None),
        (LinearSVC(), CODES),
        (LinearSVC(), CODES % 2),
    ],
)
def test_every_machine_and_kind_of_label(model, y):
    assert_converts(model.fit(X, y))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_tied_votes_and_classes_without_support_vectors():
    assert_converts(SVC(max_iter=0).fit(X, CODES))
    assert_converts(SVC(max_time=1e-9).fit(X, CODES))


def test_no_digits_are_lost_to_a_large_offset_or_to_float32():
    assert_converts(SVC(gamma=1).fit(X + 1e8, CODES), NEW + 1e8)
    model = SVC(C=1e6, gamma=0.01).fit(X, CODES % 2)
    assert np.abs(model.dual_coef_).max() > 1e5
    assert_converts(model, NEW.astype(np.float32), atol=1e-4)
    assert_converts(model, NEW.round().astype(np.int64), atol=1e-4)


@pytest.mark.parametrize(("last", "y"), [(SVC(), CODES.astype(str)), (SVR(), TARGETS)])
def test_pipelines_and_searches(last, y):
    pipeline = make_pipeline(StandardScaler(), last).fit(X, y)
    assert_converts(pipeline, target_opset=13)
    assert_converts(pipeline, NEW.astype(np.float32), atol=1e-5)
    assert_converts(GridSearchCV(last, {"C": [1, 2]}, cv=2).fit(X, y))
    assert_converts(GridSearchCV(pipeline, {}, cv=2).fit(X, y))


def test_a_table_with_a_category():
    table = pd.DataFrame({"size": X[:, 0], "kind": np.where(X[:, 1] > 0, "a", "b")})
    table = table.astype({"size": np.float32, "kind": object})
    columns = make_column_transformer(
        (StandardScaler(), ["size"]), (OneHotEncoder(), ["kind"])
    )
    assert_converts(make_pipeline(columns, SVC()).fit(table, CODES), table, atol=1e-5)


@pytest.mark.parametrize("y", [CODES % 2, CODES, CODES.astype(str)])
def test_wrappers_convert_once_registered(y):
    register()
    rows, options = NEW.astype(np.float32), {"zipmap": False}
    model = CalibratedClassifierCV(SVC(), cv=2, ensemble=False).fit(X, y)
    found = run(model, rows, options=options)[1]
    assert_allclose(found, model.predict_proba(rows), atol=1e-5)
    model = OneVsRestClassifier(SVC()).fit(X, y)
    labels = run(model, rows, options=options | {"raw_scores": True})[0]
    assert_array_equal(labels.ravel(), model.predict(rows))


def test_the_first_conversion_needs_no_import_and_a_fit_loads_no_onnx():
    script = """if True:
        import sys, numpy as np, svmlib
        from sklearn.pipeline import make_pipeline
        X = np.eye(2)
        model = make_pipeline(svmlib.SVC()).fit(X, [0, 1])
        assert not any("onnx" in name.partition(".")[0] for name in sys.modules)
        import skl2onnx
        first, second = (skl2onnx.to_onnx(model, X).graph.output for _ in range(2))
        assert len(first) == 2 and first == second
    """
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("kernel", "rows", "name"),
    [
        ("precomputed", X @ X.T, "precomputed"),
        (np.inner, X, "FunctionKernel"),
        (kernels.Linear() + 2 * kernels.FunctionKernel(np.inner), X, "FunctionKernel"),
        (kernels.Spectrum(1), np.array(["A", "C"] * 20)[:, None], "Spectrum"),
    ],
)
def test_other_kernels_are_refused_by_name(kernel, rows, name):
    model = SVC(kernel=kernel).fit(rows, CODES % 2)
    with pytest.raises(ValueError, match=f"{name}.* cannot be converted to ONNX"):
        to_onnx(model, rows[:1])


def test_other_faults_are_named(monkeypatch):
    with pytest.raises(NotFittedError):
        to_onnx(SVC(), X)
    model = SVC().fit(X, CODES)
    with pytest.raises(ValueError, match="needs one input of 3 columns"):
        to_onnx(model, X[:, :2])
    with pytest.raises(ValueError, match="target_opset=13"):
        to_onnx(model, X, target_opset=12)
    monkeypatch.setattr("svmlib.estimators._onnx.graph._MOST_NUMBERS", 100)
    with pytest.raises(ValueError, match="no file can"):
        to_onnx(model, X)

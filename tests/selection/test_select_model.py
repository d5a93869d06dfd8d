import pickle

import joblib
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import svm
from sklearn.datasets import load_iris, make_classification
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from svmlib import datasets
from svmlib.plots.search import heat_map
from svmlib.selection import _grid, select_model

X, y = datasets.moons(120, noise=0.3)
X = X * [1, 100] + [0, 5000]


def search(X=X, y=y, **options):
    defaults = {"C": [0.1, 10], "sigma": [0.05, 1, 20], "cv": 3, "progress": False}
    return select_model(X, y, **(defaults | options))


@pytest.fixture(scope="module")
def found():
    return search()


def test_the_table_is_what_another_svm_scores_on_the_same_folds(found):
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    rows = found.train_rows
    assert len(found.table) == 6
    for C, sigma, _, validation, spread in found.table.itertuples(index=False):
        peer = svm.SVC(C=C, gamma=1 / (2 * sigma**2), tol=1e-9)
        model = make_pipeline(StandardScaler(), peer)
        scores = cross_val_score(model, X[rows], y[rows], cv=folds)
        assert_allclose([validation, spread], [scores.mean(), scores.std()], atol=1e-12)


def test_the_best_setting_is_refitted_and_scored_on_the_test_rows(found):
    train, test = found.train_rows, found.test_rows
    assert sorted([*train, *test]) == list(range(120))
    assert found.validation_score == found.table["validation"].max()
    assert found.model["svc"].C == found.C
    assert found.model["svc"].gamma == 0.5 / found.sigma**2
    assert_allclose(found.model["scale"].mean_, X[train].mean(axis=0))
    assert found.test_score == found.model.score(X[test], y[test])
    assert repr(pickle.loads(pickle.dumps(found))) == repr(found)


def test_the_test_rows_influence_nothing_but_the_test_score():
    clean, spoilt = search(sigma=None, scale=False, C=1), X.copy()
    spoilt[clean.test_rows] *= -1000
    again = search(spoilt, sigma=None, scale=False, C=1)
    pd.testing.assert_frame_equal(again.table, clean.table)
    assert_array_equal(*(run.model.decision_function(X) for run in (again, clean)))
    assert again.test_score != clean.test_score


def test_each_scaler_sees_its_training_fold_and_the_test_rows_are_used_once(
    monkeypatch,
):
    fitted, transformed = [], []
    fit, transform = StandardScaler.partial_fit, StandardScaler.transform

    def spy(method, sizes):
        return lambda self, X, *rest: sizes.append(len(X)) or method(self, X, *rest)

    monkeypatch.setattr(StandardScaler, "partial_fit", spy(fit, fitted))
    monkeypatch.setattr(StandardScaler, "transform", spy(transform, transformed))
    search(test_size=21)
    assert fitted == [66] * 18 + [99]
    assert transformed.count(21) == 1
    assert transformed[-1] == 21


def test_ties_go_to_the_smoother_model_and_an_edge_is_reported():
    easy = search(*datasets.blobs(60, distance=20), C=[10, 1, 100], sigma=[2, 1])
    assert (easy.table["validation"] == 1).all()
    assert (easy.C, easy.sigma, easy.on_edge) == (1, 2, True)
    assert "edge of the grid" in repr(easy)
    assert not search(C=10).on_edge


def test_one_validation_set_and_a_splitter_of_ones_own():
    assert (search(cv=0.3).table["spread"] == 0).all()
    own = search(cv=KFold(2), C=1, sigma=1)
    rows = own.train_rows
    scores = cross_val_score(own.model, X[rows], y[rows], cv=KFold(2))
    assert own.validation_score == scores.mean()


def test_sparse_rows_give_the_same_table(found):
    pd.testing.assert_frame_equal(search(sparse.csr_array(X)).table, found.table)


def test_a_data_frame_with_three_named_classes_and_the_default_widths():
    iris = load_iris(as_frame=True)
    frame = iris.data.set_index(np.arange(150)[::-1])
    result = search(frame, iris.target_names[iris.target], C=10, sigma=None)
    assert sorted(result.table["sigma"]) == [0.25, 0.5, 1, 2, 4, 8, 16]
    assert list(result.model.feature_names_in_) == list(frame.columns)
    assert result.model.predict(frame[:1]).tolist() == ["setosa"]
    assert result.test_score > 0.9


def test_weights_and_the_score_are_passed_on():
    rare = datasets.blobs(200, distance=2, positive_fraction=0.1)
    options = {"C": 0.1, "sigma": 2, "scoring": "balanced_accuracy"}
    assert search(*rare, **options).validation_score == 0.5
    assert search(*rare, class_weight="balanced", **options).validation_score > 0.7


def test_the_bar_changes_no_result_and_can_be_turned_off(found, capsys):
    search()
    assert capsys.readouterr() == ("", "")
    pd.testing.assert_frame_equal(search(progress=True).table, found.table)
    out, err = capsys.readouterr()
    assert not out
    assert "Validating 6 settings" in err


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_a_parallel_search_with_a_bar_gives_the_serial_table(found, backend):
    with joblib.parallel_config(backend=backend):
        parallel = search(n_jobs=2, progress=True)
    pd.testing.assert_frame_equal(parallel.table, found.table)


def test_in_a_notebook_the_bar_is_drawn_and_leaves_only_its_title():
    source = (
        "from svmlib import datasets, selection\n"
        "found = selection.select_model(*datasets.moons(40), C=1, sigma=[1, 2])"
    )
    updates = []

    class Client(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            if msg["msg_type"] == "update_display_data":
                updates.append(msg["content"]["data"]["text/plain"])
            return super().process_message(msg, cell, cell_index)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    (output,) = Client(notebook).execute().cells[0].outputs
    assert output.data == {"text/plain": "Validating 2 settings"}
    assert any("/10" in text for text in updates)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"C": []}, "C must list"),
        ({"C": [1, np.inf]}, "C must list"),
        ({"sigma": [1, -1]}, "sigma must list"),
        ({"cv": 2.5}, "cv must be"),
        ({"cv": 50}, "too few for 50 folds"),
        ({"scoring": "acuracy"}, "acuracy"),
        ({"y": np.ones(120)}, "one class"),
        ({"y": y[:-1]}, "inconsistent numbers"),
        ({"y": np.r_[y[:-1], 7]}, "Class 7.* has 1 row"),
        ({"y": np.arange(120) < 4, "test_size": 5}, "Raise test_size"),
        ({"X": np.where(X > 5100, np.nan, X)}, "NaN"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        search(**options)


def test_the_heat_map_puts_each_score_in_its_cell_and_frames_the_choice(found):
    figure, ax = plt.subplots()
    assert heat_map(found, ax=ax) is ax
    Cs, sigmas = [0.1, 10], [0.05, 1, 20]
    assert [float(label.get_text()) for label in ax.get_xticklabels()] == sigmas
    assert [float(label.get_text()) for label in ax.get_yticklabels()] == Cs
    drawn = ax.images[0].get_array()
    for row in found.table.itertuples():
        assert drawn[Cs.index(row.C), sigmas.index(row.sigma)] == row.validation
    centre = ax.patches[0].get_center()
    assert_allclose(centre, [sigmas.index(found.sigma), Cs.index(found.C)], atol=1e-12)
    with pytest.raises(ValueError, match="'validation', 'training'"):
        heat_map(found, "test", ax=ax)
    plt.close(figure)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_shared_kernel_matrix_scores_as_separate_fits_do(
    n_classes, form, monkeypatch
):
    X, y = make_classification(
        1100, 6, n_informative=4, n_classes=n_classes, random_state=0
    )
    tables, tabulate = [], _grid.tabulate
    monkeypatch.setattr(
        _grid, "tabulate", lambda *given: tables.append(1) or tabulate(*given)
    )
    options = {"sigma": [0.7, 3], "cv": 0.25, "class_weight": {0: 2}}
    options["scoring"] = "roc_auc" if n_classes == 2 else "accuracy"
    shared = search(form(X), y, C=[0.1, 3, 100], **options).table
    assert len(tables) == 2
    apart = pd.concat(search(X, y, C=C, **options).table for C in [0.1, 3, 100])
    assert len(tables) == 2
    shared, apart = (table.sort_values(["C", "sigma"]) for table in (shared, apart))
    assert_allclose(shared, apart, atol=1e-4)

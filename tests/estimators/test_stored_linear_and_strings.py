"""A saved LinearSVC, and a saved SVC on strings, open whole.

Run this file to write the sample, which is then never rewritten.
"""

import pickle
from pathlib import Path

import numpy as np
from sklearn.base import clone

from svmlib import SVC, LinearSVC, certify
from svmlib.kernels import Spectrum, WeightedDegree

SAMPLE = Path(__file__).parent / "stored" / "linear_and_strings2.pickle"


def examples():
    codes = np.arange(30) % 3
    X = np.random.default_rng(0).normal(size=(30, 3)) + 2 * np.eye(3)[codes]
    words = ["".join(row) for row in np.where(X > 1, "A", "C")]
    return [
        (LinearSVC(loss="hinge"), X, codes == 0),
        (LinearSVC(class_weight={"elm": 2}), X, np.array(["ash", "elm", "oak"])[codes]),
        (SVC(kernel=Spectrum(2, normalise=True) + WeightedDegree(2)), words, codes),
    ]


def test_the_sample_opens_whole():
    stored = pickle.loads(SAMPLE.read_bytes())
    for (model, X, y, scores), (fresh, *_) in zip(stored, examples(), strict=True):
        np.testing.assert_allclose(model.decision_function(X), scores, atol=1e-12)
        assert vars(model).keys() == vars(fresh.fit(X, y)).keys()
        assert repr(clone(model)) == repr(fresh)
        assert type(model.certificate_) is type(fresh.certificate_)
        assert model.certificate_.converged
        assert certify(model, X, y).converged


if __name__ == "__main__":
    fits = [(m.fit(X, y), X, y, m.decision_function(X)) for m, X, y in examples()]
    with SAMPLE.open("xb") as file:
        pickle.dump(fits, file, protocol=5)

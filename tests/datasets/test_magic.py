from collections import Counter

import numpy as np

from svmlib import datasets


def test_the_rows_are_distinct_and_any_block_of_them_is_a_fair_sample():
    X, particle = datasets.load_magic()
    assert np.unique(X, axis=0).shape == (10000, 10)
    assert Counter(particle) == {"gamma": 6514, "hadron": 3486}
    shares = (particle == "gamma").reshape(10, 1000).mean(axis=1)
    np.testing.assert_allclose(shares, 0.65, atol=0.05)


def test_the_columns_are_in_the_documented_order():
    X, particle = datasets.load_magic()
    length, width, _, two_pixels, one_pixel, _, _, _, angle, _ = X.T
    assert np.all(length >= width)
    assert np.all((one_pixel <= two_pixels) & (two_pixels < 1))
    assert np.all((angle >= 0) & (angle <= 90))
    # Gamma rays come from the source that the telescope points at.
    assert np.median(angle[particle == "gamma"]) < 15
    assert np.median(angle[particle == "hadron"]) > 40


def test_every_row_is_in_the_published_set(public_data):
    rows = (line.split(",") for line in public_data("magic04.csv").decode().split())
    published = {(*map(float, row[:10]), row[10]) for row in rows}
    X, particle = datasets.load_magic()
    assert {(*x, name[0]) for x, name in zip(X, particle, strict=True)} <= published

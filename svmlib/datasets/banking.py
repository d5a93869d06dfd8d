"""Questions to a bank, as numbers. Their credit and licence are in ``banking.txt``."""

from importlib.resources import files

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from svmlib._core.arrays import Array


def load_banking(*, test: bool = False) -> tuple[Array, csr_array, NDArray[np.str_]]:
    """Return questions to a bank, as two kinds of features, and their classes.

    The data come with the package. They are a sample of BANKING77, which Casanueva,
    Temčinas, Gerz, Henderson and Vulić of PolyAI published under CC BY 4.0. The texts
    themselves are left out.

    Parameters
    ----------
    test : bool
        Return 10 questions of each class from BANKING77's test part, in place of
        20 from its training part.

    Returns
    -------
    embeddings : ndarray of shape (n_questions, 384)
        What :func:`embed_sentences` gives, rounded to 8 bits and scaled back to
        length 1.
    counts : sparse array of shape (n_questions, n_words)
        How often each word occurs. Both parts have the same columns, whose words
        are not stored.
    intents : ndarray of shape (n_questions,)
        What the customer wants, of 77 classes. The rows are grouped by class.

    Examples
    --------
    >>> embeddings, counts, intents = load_banking()
    >>> embeddings.shape, str(intents[20])
    ((1540, 384), 'activate_my_card')
    """
    path = files("svmlib.datasets").joinpath("banking.npz")
    with path.open("rb") as file, np.load(file) as stored:
        rows = stored["is_test"] == bool(test)
        vectors = stored["embeddings"][rows].astype(float)
        counts = csr_array(stored["counts"][rows], dtype=float)
        intents = stored["intents"][rows]
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True), counts, intents

"""Make ``banking.npz`` from the two files of BANKING77, with the `embeddings` extra.

python -m svmlib.datasets._make_banking train.csv test.csv svmlib/datasets/banking.npz
"""

import sys
from typing import IO

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer

from svmlib.datasets.sentences import embed_sentences

_TRAINING_PER_CLASS, _TEST_PER_CLASS = 20, 10


def sample(training: str | IO[bytes], test: str | IO[bytes]) -> pd.DataFrame:
    """Draw the questions, no two alike, with the training part first."""
    parts = [
        pd.read_csv(training).assign(is_test=False),
        pd.read_csv(test).assign(is_test=True),
    ]
    table = pd.concat(parts, ignore_index=True)
    words = table["text"].str.lower().str.findall(r"\w+").str.join(" ")
    table, rng = table[~words.duplicated()], np.random.default_rng(0)
    rows = [
        rng.permutation(group.index)[
            : _TEST_PER_CLASS if is_test else _TRAINING_PER_CLASS
        ]
        for (is_test, _), group in table.groupby(["is_test", "category"])
    ]
    return table.loc[np.concatenate(rows)]


def word_counts(texts: pd.Series) -> np.ndarray:
    """Count the words of two or more letters, in columns of random order."""
    counts = CountVectorizer().fit_transform(texts).toarray().astype(np.uint8)
    return counts[:, np.random.default_rng(0).permutation(counts.shape[1])]


def main(training: str, test: str, out: str) -> None:
    table = sample(training, test)
    vectors = embed_sentences(table["text"])
    vectors *= 127 / np.abs(vectors).max(axis=1, keepdims=True)
    np.savez_compressed(
        out,
        embeddings=vectors.round().astype(np.int8),
        counts=word_counts(table["text"]),
        intents=table["category"].to_numpy(str),
        is_test=table["is_test"].to_numpy(bool),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

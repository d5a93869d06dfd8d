"""Data to learn from: your own table, small public sets, and seeded toy problems."""

from svmlib.datasets.banking import load_banking
from svmlib.datasets.magic import load_magic
from svmlib.datasets.penguins import load_penguins
from svmlib.datasets.sentences import embed_sentences
from svmlib.datasets.splice import load_splice
from svmlib.datasets.table import load_csv
from svmlib.datasets.toy import blobs, moons, rings, separable, xor

__all__ = [
    "blobs",
    "embed_sentences",
    "load_banking",
    "load_csv",
    "load_magic",
    "load_penguins",
    "load_splice",
    "moons",
    "rings",
    "separable",
    "xor",
]

"""Sentences as vectors, from a pretrained network that runs on your own machine."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from svmlib._core.arrays import Array

_MODEL = "Xenova/all-MiniLM-L6-v2"
# The vectors of `load_banking` came from this revision, and new ones must match them.
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DIMENSION = 384
_MOST_TOKENS = 256


def embed_sentences(sentences: Iterable[str]) -> Array:
    """Turn English sentences into unit vectors, with the network all-MiniLM-L6-v2.

    The network gives a vector for each token, which is a word or a part of one. A
    sentence's embedding is their mean, scaled to length 1.

    This needs the extra ``svmlib[embeddings]``. The first call downloads the model
    (90 MB, under the Apache 2.0 licence) from ``Xenova/all-MiniLM-L6-v2`` at
    huggingface.co into that site's usual cache. Later calls need no network, and the
    sentences never leave your machine.

    Parameters
    ----------
    sentences : iterable of str
        Each of at most 256 tokens, which is about 200 words.

    Returns
    -------
    ndarray of shape (n_sentences, 384)
        In the same space as the embeddings of :func:`load_banking`.

    Examples
    --------
    ``embed_sentences(["Where is my card?"])`` has one row. With no sentences,
    nothing is imported or downloaded:

    >>> embed_sentences([]).shape
    (0, 384)
    """
    if isinstance(sentences, str):
        raise TypeError("sentences must be a list: put one sentence in [brackets].")
    texts = list(sentences)
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            raise TypeError(f"sentences[{i}] is {text!r}, which is not a string.")
        if not text.strip():
            raise ValueError(f"sentences[{i}] is blank.")
    tokens = [_tokens(text, i) for i, text in enumerate(texts)]
    return np.reshape([_embedding(ids) for ids in tokens], (len(texts), _DIMENSION))


def _tokens(text: str, position: int) -> list[int]:
    tokenizer, _ = _model()
    ids = list(tokenizer.encode(text, padding=None, truncation=None).ids)
    if len(ids) > _MOST_TOKENS:
        raise ValueError(
            f"sentences[{position}] has {len(ids)} tokens, and the model reads at most "
            f"{_MOST_TOKENS}. Split it into shorter texts."
        )
    return ids


def _embedding(tokens: list[int]) -> Array:
    # One sentence a run needs no padding, so no vector depends on its neighbours.
    _, network = _model()
    ids = np.array([tokens], dtype=np.int64)
    inputs = {
        "input_ids": ids,
        "attention_mask": np.ones_like(ids),
        "token_type_ids": np.zeros_like(ids),
    }
    mean = network.run(["last_hidden_state"], inputs)[0][0].mean(axis=0, dtype=float)
    return mean / np.linalg.norm(mean)


@cache
def _model() -> tuple[Any, Any]:
    try:
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"Embedding sentences needs svmlib's 'embeddings' extra ({error.name} is "
            "missing). In a notebook, run\n"
            '    %pip install huggingface_hub onnxruntime "tokenizers>=1"',
            name=error.name,
        ) from None
    vocabulary, weights = (
        hf_hub_download(_MODEL, name, revision=_REVISION)
        for name in ("tokenizer.json", "onnx/model.onnx")
    )
    network = InferenceSession(weights, providers=["CPUExecutionProvider"])
    return Tokenizer.from_file(vocabulary).compile(), network

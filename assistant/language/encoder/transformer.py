"""The forward pass of MiniLM (Wang et al. 2020, arXiv 2002.10957), a BERT of six layers.

An adapter adds a product of two thin matrices to each weight (Hu et al. 2021, arXiv 2106.09685),
so one copy of the weights serves both for the meaning of names and for reading sentences.
"""

import threading
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assistant.language.encoder.word_pieces import WordPieces, word_spans

WEIGHTS = Path(__file__).with_name("weights")
LAYERS, HEADS, MOST_PIECES = 6, 12, 128
_AT_ONCE = 16
_loading = threading.Lock()

Vectors = NDArray[np.float32]
Weights = Mapping[str, Vectors]


class Encoder:
    def __init__(self, stored: Mapping[str, NDArray[np.generic]]) -> None:
        """A matrix is stored as small whole numbers, with a step for each row."""
        self.pieces = WordPieces(stored["pieces"].tobytes().decode().split("\n"))
        self._words = stored["words"]
        self.weights = {
            name: stored[name].astype(np.float32) for name in stored.keys() - {"pieces", "words"}
        }
        for name, matrix in self.weights.items():
            if f"{name}.step" in self.weights:
                matrix *= self.weights[f"{name}.step"][:, None]

    def embed(self, pieces: Sequence[int]) -> Vectors:
        at = np.asarray(pieces)
        rows: Vectors = self._words[at].astype(np.float32) * self.weights["words.step"][at, None]
        return rows

    def run(self, texts: Sequence[Vectors], adapter: Weights | None = None) -> list[Vectors]:
        """A vector in, and one out, for each piece. Texts go side by side through one pass."""
        lengths = [len(each) for each in texts]
        owners = np.repeat(np.arange(len(texts)), lengths)
        apart = np.float32(-1e4) * (owners[:, None] != owners)
        placed = [each + self.weights["positions"][: len(each)] for each in texts]
        state = self._normalised("input", np.concatenate(placed))
        for layer in range(LAYERS):
            mixed = self._linear(f"{layer}.attend", state, adapter)
            query, key, value = mixed.reshape(len(state), 3, HEADS, -1).transpose(1, 2, 0, 3)
            attention = softmax(query @ key.swapaxes(1, 2) / key.shape[-1] ** 0.5 + apart)
            attended = (attention @ value).swapaxes(0, 1).reshape(state.shape)
            state += self._linear(f"{layer}.merge", attended, adapter)
            state = self._normalised(f"{layer}.merge", state)
            widened = _gelu(self._linear(f"{layer}.widen", state, adapter))
            state += self._linear(f"{layer}.narrow", widened, adapter)
            state = self._normalised(f"{layer}.narrow", state)
        return np.split(state, np.cumsum(lengths)[:-1])

    def pieces_of(self, text: str) -> list[int]:
        words = [text[start:end] for start, end in word_spans(text)]
        return self.pieces.encode(words)[0][:MOST_PIECES]

    def meanings(self, texts: Sequence[str], adapter: Weights | None = None) -> Vectors:
        """A vector of length one for each text. Their product is high for texts that mean alike."""
        embedded = [self.embed(self.pieces_of(text)) for text in texts]
        passes = (
            self.run(embedded[at : at + _AT_ONCE], adapter) for at in range(0, len(texts), _AT_ONCE)
        )
        return unit_length(np.array([each.mean(0) for states in passes for each in states]))

    def _linear(self, name: str, inputs: Vectors, adapter: Weights | None) -> Vectors:
        outputs: Vectors = (self.weights[name] @ inputs.T).T + self.weights[f"{name}.bias"]
        if adapter:
            outputs += inputs @ adapter[f"{name}.down"].T @ adapter[f"{name}.up"].T
        return outputs

    def _normalised(self, name: str, state: Vectors) -> Vectors:
        centred = state - state.mean(-1, keepdims=True)
        centred /= np.sqrt((centred * centred).mean(-1, keepdims=True) + 1e-12)
        scaled: Vectors = centred * self.weights[f"{name}.gain"] + self.weights[f"{name}.shift"]
        return scaled


def encoder() -> Encoder:
    with _loading:
        return _load()


@cache
def _load() -> Encoder:
    with np.load(WEIGHTS / "encoder.npz") as stored:
        return Encoder(stored)


@cache
def adapter(name: str) -> tuple[Weights, dict[str, list[str]]]:
    """Trained weights, and the lists of labels that go with them."""
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        arrays = dict(stored)
    labels = {key: each.tolist() for key, each in arrays.items() if each.dtype.kind == "U"}
    return {key: arrays[key].astype(np.float32) for key in arrays.keys() - labels.keys()}, labels


def softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    shares: Vectors = raised / raised.sum(-1, keepdims=True)
    return shares


def unit_length(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def _gelu(x: Vectors) -> Vectors:
    """The approximation of Hendrycks and Gimpel 2016, arXiv 1606.08415."""
    gated: Vectors = 0.5 * x * (1 + np.tanh(0.7978845608 * x * (1 + 0.044715 * x * x)))
    return gated

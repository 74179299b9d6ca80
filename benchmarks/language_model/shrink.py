"""Fetches all-MiniLM-L6-v2 and stores it in a sixth of its size.

python -m benchmarks.language_model.shrink
"""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

from assistant.language.encoder.transformer import LAYERS, MOST_PIECES, WEIGHTS

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
STEP = 0.16
"""Weights are rounded to this share of their row's spread, which adds noise of a twentieth."""
_PARTS = {
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "merge": ["attention.output.dense"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
}
_NORMS = {"merge": "attention.output.LayerNorm", "narrow": "output.LayerNorm"}

Arrays = dict[str, NDArray[np.generic]]


def _rounded(name: str, matrix: NDArray[np.float32]) -> Arrays:
    step = np.maximum(STEP * matrix.std(1), np.abs(matrix).max(1) / 127)
    return {name: np.round(matrix / step[:, None]).astype(np.int8), f"{name}.step": step}


def _is_needed(piece: str) -> bool:
    """Sentences are English, with the odd Greek letter or symbol."""
    return (
        not piece.startswith("[unused")
        and (piece.isascii() or len(piece) == 1)
        and (piece.isascii() or not piece.isalpha() or "\u03b1" <= piece <= "\u03c9")
    )


def main() -> None:
    original = load_file(hf_hub_download(MODEL, "model.safetensors"))
    pieces = Path(hf_hub_download(MODEL, "vocab.txt")).read_text(encoding="utf-8").split("\n")[:-1]
    kept = [position for position, piece in enumerate(pieces) if _is_needed(piece)]
    positions = original["embeddings.position_embeddings.weight"][:MOST_PIECES]
    stored: Arrays = {
        "pieces": np.frombuffer("\n".join(pieces[each] for each in kept).encode(), np.uint8),
        "positions": positions + original["embeddings.token_type_embeddings.weight"][0],
        "input.gain": original["embeddings.LayerNorm.weight"],
        "input.shift": original["embeddings.LayerNorm.bias"],
        **_rounded("words", original["embeddings.word_embeddings.weight"][kept]),
    }
    for layer in range(LAYERS):
        own = f"encoder.layer.{layer}"
        for name, parts in _PARTS.items():
            weight, bias = (
                np.concatenate([original[f"{own}.{part}.{kind}"] for part in parts])
                for kind in ("weight", "bias")
            )
            stored |= {**_rounded(f"{layer}.{name}", weight), f"{layer}.{name}.bias": bias}
        for name, part in _NORMS.items():
            stored[f"{layer}.{name}.gain"] = original[f"{own}.{part}.weight"]
            stored[f"{layer}.{name}.shift"] = original[f"{own}.{part}.bias"]
    np.savez_compressed(WEIGHTS / "encoder.npz", allow_pickle=False, **stored)


if __name__ == "__main__":
    main()

"""A local model that turns text into vectors. It is downloaded only when `brain index` asks."""

from collections.abc import Sequence
from pathlib import Path

import numpy
from numpy.typing import NDArray

from brain.errors import BrainError, SetupError, Translatable

Vectors = NDArray[numpy.float32]


class Embedder:
    """Turns text into vectors of length 1.

    `name` is one of fastembed's models, or a repository or folder with `onnx/model.onnx`.
    """

    def __init__(self, name: str, cache: Path, *, download: bool) -> None:
        try:
            from fastembed import TextEmbedding
            from fastembed.common.model_description import ModelSource, PoolingType
        except ImportError:
            raise SetupError(
                Translatable("EMBEDDINGS needs the extra: pip install 'second-brain[embeddings]'.")
            ) from None
        if name.lower() not in {m["model"].lower() for m in TextEmbedding.list_supported_models()}:
            TextEmbedding.add_custom_model(
                name, PoolingType.MEAN, True, ModelSource(hf=name), dim=0
            )
        try:
            self._model = TextEmbedding(
                name,
                cache_dir=str(cache),
                threads=1,
                local_files_only=not download,
                specific_model_path=name if Path(name).is_dir() else None,
            )
        except Exception as error:  # fastembed lets through the errors of several libraries.
            raise BrainError(
                Translatable(
                    "Cannot load the EMBEDDINGS model {name}: {reason}", name=name, reason=error
                )
            ) from error

    def passages(self, texts: Sequence[str]) -> Vectors:
        return _normalised(numpy.array(list(self._model.passage_embed(texts, batch_size=8))))

    def query(self, text: str) -> Vectors:
        return _normalised(next(iter(self._model.query_embed(text))))


def _normalised(vectors: NDArray[numpy.number]) -> Vectors:
    lengths = numpy.linalg.norm(vectors, axis=-1, keepdims=True)
    return numpy.asarray(vectors / numpy.maximum(lengths, 1e-9), numpy.float32)

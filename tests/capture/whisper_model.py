"""OpenAI's whisper-tiny (Apache 2.0), rewritten in the format that faster-whisper loads.

CTranslate2's own converter does the mapping. It expects PyTorch modules, of which it only reads
the weights, so plain arrays in a tree of the same shape spare the tests a very large install.
"""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

from ctranslate2.converters.transformers import WhisperLoader
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

SOURCE = "openai/whisper-tiny"


class _Loader(WhisperLoader):
    def set_linear(self, spec, module, **options):
        spec.weight = module.weight
        if hasattr(module, "bias"):
            spec.bias = module.bias


def _modules(weights):
    """`{"a.0.weight": w}` as an object with `.a[0].weight`."""
    if "" in weights:
        return weights[""]
    branches = {}
    for name, value in weights.items():
        first, _, rest = name.partition(".")
        branches.setdefault(first, {})[rest] = value
    if "0" in branches:
        return [_modules(branches[str(index)]) for index in range(len(branches))]
    return SimpleNamespace(**{name: _modules(branch) for name, branch in branches.items()})


def _settings(name):
    return SimpleNamespace(**json.loads(Path(hf_hub_download(SOURCE, name)).read_text()))


def convert(folder):
    model = _modules(load_file(hf_hub_download(SOURCE, "model.safetensors")))
    model.config = _settings("config.json")
    model.generation_config = _settings("generation_config.json")
    model.proj_out = model.model.decoder.embed_tokens
    tokenizer = shutil.copy(hf_hub_download(SOURCE, "tokenizer.json"), folder)
    spec = _Loader()(model, Tokenizer.from_file(str(tokenizer)))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))
    return folder

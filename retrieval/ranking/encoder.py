"""Sentence embeddings by ONNX Runtime, so that the web process needs no PyTorch."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from formats.page import dehyphenate

FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
_MOST_TOKENS = 256
_MOST_CHARACTERS = 10 * _MOST_TOKENS
SCALE = 400  # scales a unit vector to int8; its entries are rarely above a third


class Encoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_TOKENS)

    def encode(self, text: str) -> np.ndarray:
        """The mean of the tokens' vectors, of length 1. Texts are not batched, since quantising would mix them."""
        ids = np.array([self._tokenizer.encode(dehyphenate(text[:_MOST_CHARACTERS])).ids], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        outputs = self._session.run(None, {name: known[name] for name in self._inputs})
        mean = outputs[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)

    def stored_form(self, text: str) -> np.ndarray:
        return np.asarray((SCALE * self.encode(text)).round().clip(-127, 127), np.int8)

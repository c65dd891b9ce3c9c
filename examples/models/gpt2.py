"""Greedy text generation by DistilGPT2, with a key/value cache and all arithmetic in `ascgpu.ops`.

python examples/models/gpt2.py "The capital of France is"
"""

import argparse
import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

import ascgpu
from ascgpu import ops

REPOSITORY = "distilbert/distilgpt2"
RIGHT_DOWN_CAUSAL = 3
"""The sparse mode in which the last query sees the last key. Its mask is always the same triangle."""


def fetch(name, folder=None):
    return str(Path(folder, name)) if folder else hf_hub_download(REPOSITORY, name)


def on_device(array):
    if ascgpu.settings().backend != "cupy":
        return array
    import cupy

    return cupy.asarray(array)


class Gpt2:
    """It remembers the tokens that it is given, so each call carries on from the last."""

    def __init__(self, folder=None):
        self.config = config = json.loads(Path(fetch("config.json", folder)).read_text())
        weights = load_file(fetch("model.safetensors", folder))
        self.weights = {name.removeprefix("transformer."): on_device(each) for name, each in weights.items()}
        self.mask = on_device(~np.tri(2048, dtype=bool))
        shape = (config["n_layer"], 2, 1, config["n_positions"], config["n_embd"])
        self.cache = on_device(np.zeros(shape, np.float32))
        self.length = 0

    def linear(self, name, x):
        return ops.addmm(self.weights[f"{name}.bias"], x, self.weights[f"{name}.weight"])

    def norm(self, name, x):
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return ops.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_epsilon"])[0]

    def attention(self, layer, x):
        (count, width), heads = x.shape, self.config["n_head"]
        query, key, value = self.linear(f"h.{layer}.attn.c_attn", x).reshape(count, 3, width).swapaxes(0, 1)
        keys, values = self.cache[layer, :, :, : self.length]
        ops.inplace_copy(keys[:, -count:], key)
        ops.inplace_copy(values[:, -count:], value)
        *_, mixed = ops.flash_attention_score(
            query[None],
            keys,
            values,
            atten_mask=self.mask,
            scale_value=(width // heads) ** -0.5,
            head_num=heads,
            input_layout="BSH",
            sparse_mode=RIGHT_DOWN_CAUSAL,
        )
        return self.linear(f"h.{layer}.attn.c_proj", mixed[0])

    def __call__(self, tokens):
        """After each of the tokens, the logits of the next."""
        start, self.length = self.length, self.length + len(tokens)
        x = ops.embedding(self.weights["wte.weight"], on_device(np.array(tokens)))
        ops.inplace_add(x, self.weights["wpe.weight"][start : self.length])
        for layer in range(self.config["n_layer"]):
            ops.inplace_add(x, self.attention(layer, self.norm(f"h.{layer}.ln_1", x)))
            hidden = ops.gelu(self.linear(f"h.{layer}.mlp.c_fc", self.norm(f"h.{layer}.ln_2", x)))
            ops.inplace_add(x, self.linear(f"h.{layer}.mlp.c_proj", hidden))
        return ops.mm(self.norm("ln_f", x), self.weights["wte.weight"].T)

    def generate(self, tokens, count):
        """The likeliest token each time, until the text ends or the model's positions run out."""
        for _ in range(min(count, self.config["n_positions"] - self.length - len(tokens))):
            token = int(ops.arg_max(self(tokens)[-1], 0))
            if token == self.config["eos_token_id"]:
                return
            yield token
            tokens = [token]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("prompt", nargs="?", default="The best way to learn a new language is")
    parser.add_argument("--tokens", type=int, default=30, help="how many to generate (default: 30)")
    parser.add_argument("--weights", help="a folder with config.json, tokenizer.json and model.safetensors")
    options = parser.parse_args(arguments)

    model, tokenizer = Gpt2(options.weights), Tokenizer.from_file(fetch("tokenizer.json", options.weights))
    prompt, limit = tokenizer.encode(options.prompt).ids, model.config["n_positions"]
    if not 0 < len(prompt) < limit:
        parser.error(f"the prompt has {len(prompt)} tokens, and must have from 1 to {limit - 1}")
    print(tokenizer.decode([*prompt, *model.generate(prompt, options.tokens)]))


if __name__ == "__main__":
    main()

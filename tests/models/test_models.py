"""The example models, with their published weights, against PyTorch. These tests download the weights."""

import runpy
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from ascgpu.testing import assert_close

EXAMPLES = Path(__file__).parents[2] / "examples" / "models"
PROMPT, NEW_TOKENS = "The best way to learn a new language is", 24
HOUSE_CATS = range(281, 286)

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize(
        "backend", ["numpy", "native", pytest.param("cupy", marks=pytest.mark.gpu)], indirect=True
    ),
]


def example(name, *packages):
    for package in ("huggingface_hub", "safetensors", *packages):
        pytest.importorskip(package)
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / f"{name}.py")))


def assert_same_logits(actual, expected):
    assert_close(actual, expected.numpy(), rtol=0, atol=1e-3)


def test_gpt2(backend, capsys):
    gpt2 = example("gpt2", "tokenizers")
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    theirs = transformers.GPT2LMHeadModel.from_pretrained(gpt2.REPOSITORY).eval()
    tokenizer = gpt2.Tokenizer.from_file(gpt2.fetch("tokenizer.json"))
    prompt = tokenizer.encode(PROMPT).ids
    with torch.no_grad():
        tokens = theirs.generate(torch.tensor([prompt]), max_new_tokens=NEW_TOKENS, do_sample=False)
        expected = theirs(tokens).logits[0]
    tokens = tokens[0].tolist()

    assert prompt + list(gpt2.Gpt2().generate(prompt, NEW_TOKENS)) == tokens

    model = gpt2.Gpt2()
    assert_same_logits(model(prompt[:3]), expected[:3])
    assert_same_logits(model(prompt[3:]), expected[3 : len(prompt)])
    for at in range(len(prompt), len(tokens)):
        assert_same_logits(model([tokens[at]])[0], expected[at])

    capsys.readouterr()
    gpt2.main([PROMPT, "--tokens", "5", "--weights", str(Path(gpt2.fetch("model.safetensors")).parent)])
    assert capsys.readouterr().out == tokenizer.decode(tokens[: len(prompt) + 5]) + "\n"


def pytorch_resnet18(torch, weights, x):
    """Written out, because timm's cannot be imported without torchvision."""
    functional = torch.nn.functional

    def unit(x, convolution, norm, stride, padding):
        x = functional.conv2d(x, weights[f"{convolution}.weight"], None, stride, padding)
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(weights[f"{norm}.{part}"] for part in parts))

    x = functional.max_pool2d(unit(x, "conv1", "bn1", 2, 3).relu(), 3, 2, 1)
    for name in (f"layer{layer}.{block}" for layer in "1234" for block in "01"):
        narrows = f"{name}.downsample.0.weight" in weights
        shortcut = unit(x, f"{name}.downsample.0", f"{name}.downsample.1", 2, 0) if narrows else x
        x = unit(x, f"{name}.conv1", f"{name}.bn1", 1 + narrows, 1).relu()
        x = (unit(x, f"{name}.conv2", f"{name}.bn2", 1, 1) + shortcut).relu()
    return functional.linear(x.mean((2, 3)), weights["fc.weight"], weights["fc.bias"])


def photograph_of_a_cat():
    """The one that comes with scikit-image, if that is installed."""
    package = find_spec("skimage")
    return package and Path(package.origin).parent / "data" / "chelsea.png"


def test_resnet18(backend, capsys, tmp_path):
    resnet = example("resnet18", "PIL")
    torch, load_file = pytest.importorskip("torch"), pytest.importorskip("safetensors.torch").load_file
    cat, noise = photograph_of_a_cat(), tmp_path / "noise.png"
    resnet.Image.fromarray(np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)).save(noise)
    weights = Path(resnet.hf_hub_download(resnet.REPOSITORY, "model.safetensors"))
    image = resnet.load_image(cat or noise)
    expected = pytorch_resnet18(torch, load_file(weights), torch.tensor(image.tolist()))

    assert_same_logits(resnet.ResNet18()(image), expected)

    resnet.main([str(cat or noise), "--weights", str(weights.parent)])
    best = int(capsys.readouterr().out.split()[2])
    assert best == expected.argmax()
    assert not cat or best in HOUSE_CATS

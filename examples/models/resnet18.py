"""Classifying a picture by ResNet-18, with the network's arithmetic all in `ascgpu.ops`.

python examples/models/resnet18.py cat.jpg
"""

import argparse
import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from PIL import Image, ImageOps
from safetensors.numpy import load_file

import ascgpu
from ascgpu import ops

REPOSITORY = "timm/resnet18.a1_in1k"
NAMES_REPOSITORY = "microsoft/resnet-50"
"""Its configuration names ImageNet's classes, which that of the weights does not."""
SIDE, CROP = 224, 0.95
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def on_device(array):
    if ascgpu.settings().backend != "cupy":
        return array
    import cupy

    return cupy.asarray(array)


def load_image(path):
    """The middle of a picture as a batch of one, standardised as it was in training."""
    with Image.open(path) as image:
        side = int(SIDE / CROP)
        square = ImageOps.fit(ImageOps.exif_transpose(image).convert("RGB"), (side, side))
    margin = (side - SIDE) // 2
    pixels = on_device(np.array(square))[margin : margin + SIDE, margin : margin + SIDE]
    mean, deviation = (on_device(np.array(each, np.float32)) for each in (MEAN, DEVIATION))
    return ops.div(ops.sub(ops.divs(pixels, 255), mean), deviation).transpose(2, 0, 1)[None]


class ResNet18:
    def __init__(self, folder=None):
        path = (
            Path(folder, "model.safetensors") if folder else hf_hub_download(REPOSITORY, "model.safetensors")
        )
        self.weights = {name: on_device(each) for name, each in load_file(path).items()}

    def normalised_convolution(self, convolution, norm, x, stride=1):
        weight = self.weights[f"{convolution}.weight"]
        x = ops.convolution(x, weight, stride=stride, padding=weight.shape[-1] // 2)
        parts = ("weight", "bias", "running_mean", "running_var")
        return ops.batch_norm(x, *(self.weights[f"{norm}.{part}"] for part in parts))[0]

    def block(self, name, x, stride):
        y = ops.relu(self.normalised_convolution(f"{name}.conv1", f"{name}.bn1", x, stride))
        y = self.normalised_convolution(f"{name}.conv2", f"{name}.bn2", y)
        if stride > 1:
            x = self.normalised_convolution(f"{name}.downsample.0", f"{name}.downsample.1", x, stride)
        return ops.add_relu(x, y)

    def __call__(self, images):
        """The logits of ImageNet's 1,000 classes."""
        x = ops.relu(self.normalised_convolution("conv1", "bn1", images, stride=2))
        x = ops.max_pool(x, 3, strides=2, pads=1)
        for layer, stride in enumerate((1, 2, 2, 2), 1):
            x = self.block(f"layer{layer}.1", self.block(f"layer{layer}.0", x, stride), 1)
        features = ops.adaptive_avg_pool2d(x, 1)[:, :, 0, 0]
        return ops.addmm(self.weights["fc.bias"], features, self.weights["fc.weight"].T)


def class_names():
    return json.loads(Path(hf_hub_download(NAMES_REPOSITORY, "config.json")).read_text())["id2label"]


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("image")
    parser.add_argument("--weights", help="a folder with model.safetensors; classes are then only numbered")
    options = parser.parse_args(arguments)
    try:
        image = load_image(options.image)
    except OSError as error:
        parser.error(str(error))

    chances, classes = ops.topk(ops.softmax(ResNet18(options.weights)(image)[0]), 5)
    names = {} if options.weights else class_names()
    for chance, number in zip(chances.tolist(), classes.tolist(), strict=True):
        print(f"{chance:6.1%}  class {number:3}  {names.get(str(number), '')}".rstrip())


if __name__ == "__main__":
    main()

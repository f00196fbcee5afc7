"""PP-OCRv6 small, from the rapidocr package, as a command. It prints a JSON line for each picture.

python tests/benchmarks/ocr_peer.py recogniser FOLDER SYMBOLS
python tests/benchmarks/ocr_peer.py pipeline FOLDER
"""

import json
import sys
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import numpy as np
from PIL import Image

MODELS = Path(find_spec("rapidocr").origin).parent / "models"
DETECTOR, RECOGNISER = (str(MODELS / f"PP-OCRv6_{part}_small.onnx") for part in ("det", "rec"))
HEIGHT, BATCH = 48, 16


def recogniser(paths, symbols):
    """At its best: batches of like width, not padded to rapidocr's 320, and only these symbols."""
    import onnxruntime

    session = onnxruntime.InferenceSession(RECOGNISER, providers=["CPUExecutionProvider"])
    known = ["", *session.get_modelmeta().custom_metadata_map["character"].splitlines()]
    allowed = [index for index, symbol in enumerate(known) if symbol in symbols]  # and the blank
    lines = sorted(((path, scaled(path)) for path in paths), key=lambda pair: pair[1].shape[2])
    for start in range(0, len(lines), BATCH):
        names, images = zip(*lines[start : start + BATCH], strict=True)
        batch = np.zeros((len(images), *images[-1].shape), np.float32)
        for place, image in zip(batch, images, strict=True):
            place[..., : image.shape[2]] = image
        (scores,) = session.run(None, {session.get_inputs()[0].name: batch})
        for path, best in zip(names, scores[..., allowed].argmax(axis=2), strict=True):
            yield path, "".join(known[allowed[index]] for index, _ in groupby(best))


def scaled(path):
    with Image.open(path) as image:
        width = max(HEIGHT // 2, round(HEIGHT * image.width / image.height))
        rgb = np.asarray(image.convert("RGB").resize((width, HEIGHT), Image.Resampling.BILINEAR))
    return rgb.transpose(2, 0, 1)[::-1] / np.float32(127.5) - 1


def pipeline(paths):
    from rapidocr import RapidOCR

    engine = RapidOCR(
        params={
            "Global.log_level": "error",
            "Det.model_path": DETECTOR,
            "Rec.model_path": RECOGNISER,
            "Cls.model_path": str(next(MODELS.glob("*_cls_*.onnx"))),
        }
    )
    for path in paths:
        yield path, "\n".join(engine(path).txts or ())


if __name__ == "__main__":
    kind, folder, *options = sys.argv[1:]
    pictures = sorted(path for path in Path(folder).iterdir() if path.suffix in (".jpg", ".png"))
    for path, text in {"recogniser": recogniser, "pipeline": pipeline}[kind](pictures, *options):
        print(json.dumps({"file": str(path), "text": text}))

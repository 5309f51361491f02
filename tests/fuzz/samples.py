"""Writes small files of each kind for the fuzzers to start from: python3 -m fuzz.samples FOLDER"""

import sys
from pathlib import Path

import cv2
import numpy as np

from support.boosted import KINDS, Recipe
from support.yunet import Graph


def write_cascades(folder):
    for name, fields in KINDS.items():
        Recipe(name, stages=(1, 2), **fields).write(folder)


def write_maps(folder):
    y, x = np.float32(np.indices((3, 4)))
    whole, fraction = cv2.convertMaps(x, y, cv2.CV_16SC2)
    np.save(folder / "pairs.npy", np.dstack([x, y]))
    np.save(folder / "whole.npy", np.asfortranarray(whole))
    for suffix in "xml", "yml", "json":
        for name, arrays in {"floats": (x, y), "fixed": (whole, fraction)}.items():
            file = cv2.FileStorage(str(folder / f"{name}.{suffix}"), cv2.FILE_STORAGE_WRITE)
            for number, array in enumerate(arrays):
                file.write(f"map{number + 1}", array)
            file.release()


def write_models(folder):
    graph = Graph(widths=(2, [2], [2], [2], [2], [2]))
    for raw in True, False:
        (folder / f"raw-{raw}.onnx").write_bytes(graph.encode(raw=raw))


for reader, write in {"cascade": write_cascades, "map": write_maps, "onnx": write_models}.items():
    target = Path(sys.argv[1], reader)
    target.mkdir(parents=True, exist_ok=True)
    write(target)
